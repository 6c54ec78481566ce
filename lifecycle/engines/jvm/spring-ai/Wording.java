package harness;

import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.advisor.PromptChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.SafeGuardAdvisor;
import org.springframework.ai.chat.client.advisor.observation.AdvisorObservationContext;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.converter.BeanOutputConverter;
import org.springframework.ai.tool.execution.DefaultToolExecutionExceptionProcessor;
import org.springframework.ai.tool.execution.ToolExecutionException;

/** Finds Spring AI's own sentences by running it, so that this project holds no copy of them. */
final class Wording {
  private static final String MARKER = "\u0001";

  private Wording() {}

  static void addRefusal(Run run) {
    var guard = SafeGuardAdvisor.builder().sensitiveWords(List.of(MARKER)).build();
    var refusal = guard.adviseCall(request(), null).chatResponse();
    run.wording.put(refusal.getResult().getOutput().getText(), "refusal");
  }

  static void addMemoryBlock(Run run) {
    var memory = MessageWindowChatMemory.builder().build();
    memory.add(ChatMemory.DEFAULT_CONVERSATION_ID, new UserMessage(MARKER));
    var prompt = PromptChatMemoryAdvisor.builder(memory).build().before(request(), null).prompt();
    String[] parts = prompt.getSystemMessage().getText().split("USER:" + MARKER);
    run.wording.putAll(Map.of(parts[0].strip(), "memory-head", parts[1].strip(), "memory-tail"));
  }

  static void addFormat(Run run) {
    run.wording.put(new BeanOutputConverter<>(Application.Person.class).getFormat(), "format");
  }

  /** What the model is told of an argument that is no int. */
  static void addBadNumber(Run run, ToolExecutionException error) {
    if (error.getCause() instanceof NumberFormatException
        || error.getCause() instanceof ArithmeticException) {
      var processor = DefaultToolExecutionExceptionProcessor.builder().build();
      run.wording.put(processor.process(error), "bad-number");
    }
  }

  /** The complaint differs from case to case. It is what the validation advisor has appended. */
  static void addComplaint(
      Run run, AdvisorObservationContext caller, AdvisorObservationContext called) {
    if (caller.getAdvisorName().equals("Structured Output Validation Advisor")) {
      String asked = caller.getChatClientRequest().prompt().getUserMessage().getText();
      String repeated = called.getChatClientRequest().prompt().getUserMessage().getText();
      if (repeated.length() > asked.length()) {
        run.wording.put(repeated.substring(asked.length() + 1), "complaint");
      }
    }
  }

  private static ChatClientRequest request() {
    return ChatClientRequest.builder().prompt(new Prompt(new UserMessage(MARKER))).build();
  }
}
