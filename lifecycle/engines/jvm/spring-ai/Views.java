package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.deepseek.DeepSeekAssistantMessage;
import org.springframework.ai.model.tool.ToolCallingChatOptions;

/** Between Spring AI's objects and the values of core/messages.py and core/events.py. */
final class Views {
  /** A lab's option keys, and the fields behind them. */
  static final Map<String, String> OPTIONS =
      Map.of(
          "model", "model",
          "temperature", "temperature",
          "max_tokens", "maxTokens",
          "top_p", "topP",
          "top_k", "topK");

  private Views() {}

  static Message message(JsonNode message) {
    return switch (text(message, "role")) {
      case "system" -> new SystemMessage(text(message, "text"));
      case "user" -> new UserMessage(text(message, "text"));
      case "assistant" ->
          new DeepSeekAssistantMessage.Builder()
              .content(text(message, "text"))
              .reasoningContent(text(message, "reasoning"))
              .toolCalls(Json.list(message.get("calls"), Views::call))
              .build();
      default ->
          ToolResponseMessage.builder()
              .responses(Json.list(message.get("results"), Views::result))
              .build();
    };
  }

  private static ToolCall call(JsonNode call) {
    return new ToolCall(text(call, "id"), "function", text(call, "name"), text(call, "arguments"));
  }

  private static ToolResponse result(JsonNode result) {
    return new ToolResponse(text(result, "id"), text(result, "name"), text(result, "text"));
  }

  static List<Map<String, Object>> messages(List<? extends Message> messages) {
    return messages.stream().map(Views::view).toList();
  }

  private static Map<String, Object> view(Message message) {
    var view = Json.map("role", message.getMessageType().getValue(), "text", message.getText());
    if (message instanceof DeepSeekAssistantMessage answer) {
      view.put("reasoning", answer.getReasoningContent());
    }
    if (message instanceof AssistantMessage answer) {
      view.put("calls", answer.getToolCalls());
    }
    if (message instanceof ToolResponseMessage tool) {
      view.put("results", tool.getResponses().stream().map(Views::view).toList());
    }
    return view;
  }

  private static Map<String, Object> view(ToolResponse result) {
    String text = Objects.toString(result.responseData(), "");
    return Json.map("id", result.id(), "name", result.name(), "text", text);
  }

  static Map<String, Object> request(ChatClientRequest request) {
    var view = Json.map("messages", messages(request.prompt().getInstructions()));
    view.put("options", options(request.prompt().getOptions()));
    view.put("context", Json.stringified(request.context()));
    return view;
  }

  private static Map<String, Object> options(ChatOptions options) {
    var view = Json.map();
    if (options != null) {
      view.put("model", options.getModel());
      view.put("temperature", options.getTemperature());
      view.put("max_tokens", options.getMaxTokens());
      view.put("top_p", options.getTopP());
      view.put("top_k", options.getTopK());
      view.values().removeIf(Objects::isNull);
    }
    if (options instanceof ToolCallingChatOptions tools) {
      var names = tools.getToolCallbacks().stream().map(t -> t.getToolDefinition().name()).toList();
      if (!names.isEmpty()) {
        view.put("tools", names);
      }
      if (!tools.getToolContext().isEmpty()) {
        view.put("tool_context", Json.stringified(tools.getToolContext()));
      }
      if (Boolean.FALSE.equals(tools.getInternalToolExecutionEnabled())) {
        view.put("model_runs_tools", false);
      }
    }
    return view;
  }

  static Map<String, Object> response(ChatClientResponse response) {
    var chat = Objects.requireNonNullElse(response.chatResponse(), new ChatResponse(List.of()));
    var answers = chat.getResults().stream().map(Generation::getOutput).toList();
    String finish = answers.isEmpty() ? null : chat.getResult().getMetadata().getFinishReason();
    var usage = chat.getMetadata().getUsage();
    var counts = Json.map("prompt", usage.getPromptTokens(), "total", usage.getTotalTokens());
    counts.put("completion", usage.getCompletionTokens());
    var view = Json.map("messages", messages(answers), "usage", counts);
    view.put("finish", "".equals(finish) ? null : finish);
    view.put("context", Json.stringified(response.context()));
    return view;
  }
}
