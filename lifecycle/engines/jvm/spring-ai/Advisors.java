package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import dropins.FinishGuardAdvisor;
import dropins.SafeRetryAdvisor;
import dropins.TurnMemoryAdvisor;
import dropins.TurnMemoryAdvisor.OnCancel;
import java.util.List;
import java.util.function.IntConsumer;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.PromptChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.SafeGuardAdvisor;
import org.springframework.ai.chat.client.advisor.SimpleLoggerAdvisor;
import org.springframework.ai.chat.client.advisor.StructuredOutputValidationAdvisor;
import org.springframework.ai.chat.client.advisor.ToolCallAdvisor;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.memory.ChatMemory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The Java side of each advisor kind in the lab format. */
final class Advisors {
  /** What an application would keep on the request's thread, such as the signed-in user. */
  static final ThreadLocal<String> CALLER = new ThreadLocal<>();

  private Advisors() {}

  static List<Advisor> of(Run run, JsonNode side, ChatMemory memory) {
    return Json.list(side.get("advisors"), spec -> build(run, spec, memory));
  }

  private static Advisor build(Run run, JsonNode spec, ChatMemory memory) {
    return switch (text(spec, "kind")) {
      case "probe" -> Facade.ofProbe(new LabAdvisors.Probe(spec), spec);
      case "edit" -> new LabAdvisors.Edit(spec);
      case "thread-local" -> new LabAdvisors.CallerReader(spec);
      case "observer" -> new LabAdvisors.Watcher(spec);
      case "short-circuit" -> new LabAdvisors.ShortCircuit(spec);
      case "retry" -> new LabAdvisors.Retry(spec);
      case "java" -> Facade.ofOwn(spec, memory);
      case "memory" -> {
        var builder = MessageChatMemoryAdvisor.builder(memory);
        order(spec, builder::order);
        yield builder.build();
      }
      case "prompt-memory" -> {
        Wording.addMemoryBlock(run);
        var builder = PromptChatMemoryAdvisor.builder(memory);
        order(spec, builder::order);
        yield builder.build();
      }
      case "safeguard" -> {
        var words = Json.list(spec.get("words"), JsonNode::asText);
        var builder = SafeGuardAdvisor.builder().sensitiveWords(words);
        order(spec, builder::order);
        if (spec.hasNonNull("reply")) {
          builder.failureResponse(text(spec, "reply"));
        } else {
          Wording.addRefusal(run);
        }
        yield builder.build();
      }
      case "logger" -> new SimpleLoggerAdvisor(spec.get("order").asInt());
      case "tool-loop" -> {
        var builder = ToolCallAdvisor.builder();
        order(spec, builder::advisorOrder);
        yield builder.conversationHistoryEnabled(spec.get("history").asBoolean()).build();
      }
      case "validation" -> {
        var builder = StructuredOutputValidationAdvisor.builder();
        order(spec, builder::advisorOrder);
        builder.outputType(Application.Person.class);
        yield builder.maxRepeatAttempts(spec.get("repeats").asInt()).build();
      }
      case "turn-memory" ->
          new TurnMemoryAdvisor(
              memory,
              spec.get("keep_cancelled").asBoolean() ? OnCancel.KEEP_PARTIAL : OnCancel.DISCARD,
              spec.get("order").asInt(TurnMemoryAdvisor.DEFAULT_ORDER),
              Schedulers.immediate());
      case "finish-guard" ->
          new FinishGuardAdvisor(spec.get("order").asInt(FinishGuardAdvisor.DEFAULT_ORDER));
      case "safe-retry" ->
          new SafeRetryAdvisor(
              spec.get("attempts").asInt(),
              spec.get("order").asInt(SafeRetryAdvisor.DEFAULT_ORDER),
              wait -> Mono.fromRunnable(() -> Turn.current().waited(wait.toMillis())));
      default -> throw new Harness.Refused("no advisor of the kind " + text(spec, "kind"));
    };
  }

  /** Without an order in the lab, the builder's own default stands. */
  private static void order(JsonNode spec, IntConsumer setter) {
    if (spec.hasNonNull("order")) {
      setter.accept(spec.get("order").asInt());
    }
  }
}
