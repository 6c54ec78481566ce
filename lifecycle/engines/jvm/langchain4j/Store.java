package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.store.memory.chat.ChatMemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The messages of all conversations, under real window memories with a site at each step. */
final class Store {
  private final Map<String, List<ChatMessage>> conversations = new ConcurrentHashMap<>();
  private final int window;

  Store(JsonNode lab) {
    window = lab.get("memory").get("window").asInt();
    for (var given : lab.get("memory").get("initial").properties()) {
      conversations.put(given.getKey(), Json.list(given.getValue(), Store::message));
    }
  }

  ChatMemory memory(Turn turn, String id) {
    return new Memory(turn, id);
  }

  Map<String, ?> dump() {
    var all = Json.map();
    conversations.forEach((id, messages) -> all.put(id, views(messages)));
    all.values().removeIf(List.of()::equals);
    return all;
  }

  private final class Memory implements ChatMemory, ChatMemoryStore {
    private final Turn turn;
    private final String id;
    private final ChatMemory real;
    private boolean writing;

    Memory(Turn turn, String id) {
      this.turn = turn;
      this.id = id;
      real =
          MessageWindowChatMemory.builder()
              .id(id)
              .maxMessages(window)
              .chatMemoryStore(this)
              .build();
    }

    @Override
    public Object id() {
      return id;
    }

    @Override
    public List<ChatMessage> messages() {
      var site = site("MemoryOp", List.of("memory.read"), List.of());
      writing = false;
      return found(site, real.messages());
    }

    @Override
    public void add(ChatMessage message) {
      var names = new ArrayList<>(List.of("memory.write"));
      if (message instanceof UserMessage) {
        names.add("memory.write.question");
      } else if (message instanceof AiMessage answer && !answer.hasToolExecutionRequests()) {
        names.add("memory.write.answer");
      }
      var site = site("MemoryOp", names, List.of(message));
      writing = true;
      Turn.doing(
          site,
          () -> {
            real.add(message);
            return null;
          });
    }

    @Override
    public void clear() {
      real.clear();
    }

    @Override
    public List<ChatMessage> getMessages(Object key) {
      var site = writing ? site("StoreOp", List.of("store.read"), List.of()) : Json.map();
      return found(site, conversations.getOrDefault(id, List.of()));
    }

    @Override
    public void updateMessages(Object key, List<ChatMessage> messages) {
      site("StoreOp", List.of("store.save"), messages);
      conversations.put(id, messages);
    }

    @Override
    public void deleteMessages(Object key) {
      conversations.remove(id);
    }

    private Map<String, Object> site(String type, List<String> names, List<ChatMessage> messages) {
      return turn.site(type, names, "conversation", id, "messages", views(messages));
    }
  }

  private static List<ChatMessage> found(Map<String, Object> site, List<ChatMessage> messages) {
    site.put("messages", views(messages));
    return messages;
  }

  private static List<Map<String, Object>> views(List<ChatMessage> messages) {
    return messages.stream().map(Store::view).toList();
  }

  /** A message as core/messages.py has it. */
  private static Map<String, Object> view(ChatMessage message) {
    if (message instanceof SystemMessage system) {
      return Json.map("role", "system", "text", system.text());
    }
    if (message instanceof UserMessage user) {
      return Json.map("role", "user", "text", user.singleText());
    }
    if (message instanceof ToolExecutionResultMessage tool) {
      var result = Json.map("id", tool.id(), "name", tool.toolName(), "text", tool.text());
      return Json.map("role", "tool", "text", "", "results", List.of(result));
    }
    var answer = (AiMessage) message;
    var calls =
        answer.toolExecutionRequests().stream()
            .map(
                call ->
                    Json.map("id", call.id(), "name", call.name(), "arguments", call.arguments()))
            .toList();
    return Json.map(
        "role", "assistant", "text", answer.text(), "reasoning", answer.thinking(), "calls", calls);
  }

  private static ChatMessage message(JsonNode view) {
    JsonNode result = view.get("results").path(0);
    return switch (text(view, "role")) {
      case "system" -> SystemMessage.from(text(view, "text"));
      case "user" -> UserMessage.from(text(view, "text"));
      case "tool" ->
          ToolExecutionResultMessage.from(
              text(result, "id"), text(result, "name"), text(result, "text"));
      default ->
          AiMessage.builder()
              .text(text(view, "text"))
              .thinking(text(view, "reasoning"))
              .toolExecutionRequests(Json.list(view.get("calls"), Store::call))
              .build();
    };
  }

  private static ToolExecutionRequest call(JsonNode view) {
    return ToolExecutionRequest.builder()
        .id(text(view, "id"))
        .name(text(view, "name"))
        .arguments(text(view, "arguments"))
        .build();
  }
}
