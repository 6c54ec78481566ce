package harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.memory.repository.jdbc.JdbcChatMemoryRepository;
import org.springframework.ai.chat.memory.repository.jdbc.JdbcChatMemoryRepositoryDialect;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.BatchPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Spring AI's own table, on embedded H2 or in the scratch schema of a server. */
final class Table {
  /** The conversation that this thread is saving. */
  static final ThreadLocal<String> SAVING = new ThreadLocal<>();

  private static final Map<JsonNode, Table> TABLES = new HashMap<>();

  private final HikariDataSource pool = new HikariDataSource();
  private final JdbcChatMemoryRepositoryDialect stock;

  private Table(JsonNode jdbc) {
    String url = jdbc.isNull() ? "jdbc:h2:mem:lab;DB_CLOSE_DELAY=-1" : Json.text(jdbc, "url");
    pool.setJdbcUrl(url);
    pool.setMinimumIdle(1);
    pool.setMaximumPoolSize(100);
    Json.strings(jdbc).forEach(pool::addDataSourceProperty);
    pool.getDataSourceProperties().remove("url");
    String script = "schema-" + url.split(":")[1] + ".sql";
    new ResourceDatabasePopulator(new ClassPathResource(script, JdbcChatMemoryRepository.class))
        .execute(pool);
    stock = JdbcChatMemoryRepositoryDialect.from(pool);
  }

  static Table at(JsonNode jdbc) {
    return TABLES.computeIfAbsent(jdbc, Table::new);
  }

  /** Deletes all rows, and returns the real repository, changed as tutorials change it. */
  ChatMemoryRepository emptied(String variant) {
    new JdbcTemplate(pool).update("DELETE FROM SPRING_AI_CHAT_MEMORY");
    var template = new Template(new Unreliable(pool), variant.equals("append-only"));
    return JdbcChatMemoryRepository.builder()
        .jdbcTemplate(template)
        .dialect(new Dialect(stock, variant))
        .build();
  }

  Map<String, List<Object>> dump() {
    var all = new HashMap<String, List<Object>>();
    RowCallbackHandler collect =
        row ->
            all.computeIfAbsent(row.getString(1), id -> new ArrayList<>())
                .add(
                    Json.map(
                        "role",
                        row.getString(3).toLowerCase(Locale.ROOT),
                        "text",
                        row.getString(2)));
    new JdbcTemplate(pool)
        .query(
            "SELECT conversation_id, content, type FROM SPRING_AI_CHAT_MEMORY m ORDER BY m.timestamp",
            collect);
    return all;
  }

  private record Dialect(JdbcChatMemoryRepositoryDialect stock, String variant)
      implements JdbcChatMemoryRepositoryDialect {
    @Override
    public String getSelectMessagesSql() {
      String ascending = stock.getSelectMessagesSql().replace(" ASC", "");
      return switch (variant) {
        case "newest-first" -> ascending + " DESC LIMIT 50";
        case "unbound-limit" -> ascending + " DESC LIMIT ?";
        default -> stock.getSelectMessagesSql();
      };
    }

    @Override
    public String getDeleteMessagesSql() {
      return stock.getDeleteMessagesSql() + (variant.equals("append-only") ? " AND 1 = 0" : "");
    }

    @Override
    public String getInsertMessageSql() {
      return stock.getInsertMessageSql();
    }

    @Override
    public String getSelectConversationIdsSql() {
      return stock.getSelectConversationIdsSql();
    }
  }

  /** Has the site between a save's delete and its insert. */
  private static final class Template extends JdbcTemplate {
    private final boolean appends;
    private long seconds = System.currentTimeMillis() / 1000;

    Template(DataSource source, boolean appends) {
      super(source);
      this.appends = appends;
    }

    @Override
    public int[] batchUpdate(String sql, BatchPreparedStatementSetter rows) {
      if (Turn.current() != null) {
        Turn.current().site("StoreOp", List.of("store.insert"), "conversation", SAVING.get());
      }
      return super.batchUpdate(sql, appends ? inOrderOfArrival(rows) : rows);
    }

    /** A home-made repository stamps each row as it is inserted. */
    private BatchPreparedStatementSetter inOrderOfArrival(BatchPreparedStatementSetter rows) {
      return new BatchPreparedStatementSetter() {
        @Override
        public void setValues(PreparedStatement statement, int row) throws SQLException {
          rows.setValues(statement, row);
          statement.setTimestamp(4, new Timestamp(1000 * seconds++));
        }

        @Override
        public int getBatchSize() {
          return rows.getBatchSize();
        }
      };
    }
  }

  /** Gives no connection once the turn's {@code database_down} has fired. */
  private static final class Unreliable extends DelegatingDataSource {
    Unreliable(DataSource pool) {
      super(pool);
    }

    @Override
    public Connection getConnection() throws SQLException {
      if (Turn.current() != null && !Turn.current().databaseUp()) {
        throw new SQLException("the database is down", "08001");
      }
      return super.getConnection();
    }
  }
}
