package harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.memory.InMemoryChatMemoryRepository;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;

/** The real window memory, with a site at each of its steps. */
final class Memory implements ChatMemory {
  private final Table table;
  private final ChatMemoryRepository repository;
  private final ChatMemory reader;
  private final ChatMemory writer;

  Memory(Run run) {
    var spec = run.lab.get("memory");
    table = Json.text(spec, "store").equals("sql") ? Table.at(run.plan.get("jdbc")) : null;
    try {
      repository =
          table == null
              ? new InMemoryChatMemoryRepository()
              : table.emptied(Json.text(spec, "variant"));
      for (var given : spec.get("initial").properties()) {
        repository.saveAll(given.getKey(), Json.list(given.getValue(), Views::message));
      }
    } catch (RuntimeException error) {
      throw new Harness.Refused("the store refuses \"memory.initial\": " + error.getMessage());
    }
    var window = MessageWindowChatMemory.builder().maxMessages(spec.get("window").asInt());
    reader = window.chatMemoryRepository(repository).build();
    writer = window.chatMemoryRepository(new Recorded()).build();
  }

  Map<String, ?> dump() {
    if (table != null) {
      return table.dump();
    }
    var all = Json.map();
    for (String id : repository.findConversationIds()) {
      all.put(id, Views.messages(repository.findByConversationId(id)));
    }
    all.values().removeIf(List.of()::equals);
    return all;
  }

  @Override
  public List<Message> get(String id) {
    var site = site("MemoryOp", List.of("memory.read"), id, List.of());
    return found(site, Turn.doing(site, () -> reader.get(id)));
  }

  @Override
  public void add(String id, List<Message> messages) {
    var names = new ArrayList<>(List.of("memory.write"));
    if (messages.stream().anyMatch(UserMessage.class::isInstance)) {
      names.add("memory.write.question");
    }
    if (messages.stream().anyMatch(m -> m instanceof AssistantMessage a && !a.hasToolCalls())) {
      names.add("memory.write.answer");
    }
    write(site("MemoryOp", names, id, messages), () -> writer.add(id, messages));
  }

  @Override
  public void clear(String id) {
    reader.clear(id);
  }

  private static Map<String, Object> site(
      String type, List<String> names, String id, List<Message> messages) {
    return Turn.current()
        .site(type, names, "conversation", "" + id, "messages", Views.messages(messages));
  }

  private static List<Message> found(Map<String, Object> site, List<Message> messages) {
    site.put("messages", Views.messages(messages));
    return messages;
  }

  private static void write(Map<String, Object> site, Runnable work) {
    Turn.doing(
        site,
        () -> {
          work.run();
          return null;
        });
  }

  /** What a write does to the repository. */
  private final class Recorded implements ChatMemoryRepository {
    @Override
    public List<Message> findByConversationId(String id) {
      var site = site("StoreOp", List.of("store.read"), id, List.of());
      return found(site, Turn.doing(site, () -> repository.findByConversationId(id)));
    }

    @Override
    public void saveAll(String id, List<Message> messages) {
      var site = site("StoreOp", List.of("store.save"), id, messages);
      Table.SAVING.set(id);
      write(site, () -> repository.saveAll(id, messages));
    }

    @Override
    public List<String> findConversationIds() {
      return repository.findConversationIds();
    }

    @Override
    public void deleteByConversationId(String id) {
      repository.deleteByConversationId(id);
    }
  }
}
