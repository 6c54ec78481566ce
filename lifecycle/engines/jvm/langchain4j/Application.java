package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.guardrail.config.OutputGuardrailsConfig;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.TokenStream;
import dev.langchain4j.service.output.ServiceOutputParser;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A lab's set-up as an application: the services, and the code that a caller would write. */
final class Application {
  private final Run run;
  private final JsonNode client;
  private final Map<String, Store> stores = new HashMap<>();

  Application(Run run) {
    this.run = run;
    this.client = run.lab.get("client");
  }

  void play(Turn turn) {
    Store store = stores.computeIfAbsent(text(turn.spec, "store"), name -> new Store(run.lab));
    JsonNode call = run.plan.get("calls").get(turn.index);
    Method method = Generated.method(call.get("method"));
    noteInstruction(method, text(call.get("method"), "returns"));
    var http = new Http(turn);
    Object service = service(method, turn, store, http);
    Object[] arguments = Json.list(call.get("arguments"), JsonNode::asText).toArray();
    Supplier<Object> invoke = () -> invoke(method, service, arguments);
    List<JsonNode> retries = advisors("retry");
    for (int at = retries.size() - 1; at >= 0; at--) {
      invoke = retried(invoke, retries.get(at), turn);
    }
    turn.report("Started", "memory", store.dump());
    var caller = new Caller(turn, http);
    try {
      Object result = invoke.get();
      if (!(result instanceof TokenStream stream)) {
        caller.returned(result);
      } else if (turn.spec.get("reads").asInt() > 0) {
        caller.read(stream);
      }
    } catch (RuntimeException error) {
      caller.failed(error);
    }
    turn.report("Ended", "memory", store.dump()).putAll(caller.ended());
  }

  /** Annotations are constants, so each turn has its own interface, over the one store. */
  private Object service(Method method, Turn turn, Store store, Http http) {
    var service = AiServices.builder(method.getDeclaringClass());
    if (method.getReturnType() == TokenStream.class) {
      service.streamingChatModel(streamingModel(http));
    } else {
      service.chatModel(model(http));
    }
    if (!advisors("memory").isEmpty()) {
      service.chatMemoryProvider(id -> store.memory(turn, (String) id));
    }
    for (JsonNode name : client.get("tools")) {
      service.tools(Generated.tool(turn, name.asText(), run.lab.get("tools").get(name.asText())));
    }
    List<JsonNode> guards = advisors("output-guard");
    int attempts = guards.isEmpty() ? 0 : guards.get(0).get("attempts").asInt();
    return service
        .maxToolCallingRoundTrips(client.get("max_round_trips").asInt())
        .inputGuardrails(
            advisors("safeguard").stream().map(spec -> new Guardrails.Input(turn, spec)).toList())
        .outputGuardrails(guards.stream().map(spec -> new Guardrails.Output(turn, spec)).toList())
        .outputGuardrailsConfig(OutputGuardrailsConfig.builder().maxRetries(attempts).build())
        .build();
  }

  private OpenAiChatModel model(Http http) {
    return OpenAiChatModel.builder()
        .httpClientBuilder(http)
        .listeners(List.of(http))
        .baseUrl(text(run.plan, "provider"))
        .defaultRequestParameters(options())
        .returnThinking(flag("return_thinking"))
        .sendThinking(flag("send_thinking"))
        .build();
  }

  private OpenAiStreamingChatModel streamingModel(Http http) {
    return OpenAiStreamingChatModel.builder()
        .httpClientBuilder(http)
        .baseUrl(text(run.plan, "provider"))
        .defaultRequestParameters(options())
        .returnThinking(flag("return_thinking"))
        .sendThinking(flag("send_thinking"))
        .build();
  }

  private OpenAiChatRequestParameters options() {
    JsonNode given = run.plan.get("options");
    return OpenAiChatRequestParameters.builder()
        .modelName(text(given, "model"))
        .temperature(given.has("temperature") ? given.get("temperature").asDouble() : null)
        .maxOutputTokens(given.has("max_tokens") ? given.get("max_tokens").asInt() : null)
        .topP(given.has("top_p") ? given.get("top_p").asDouble() : null)
        .build();
  }

  private boolean flag(String name) {
    return run.lab.get("model").get(name).asBoolean();
  }

  private List<JsonNode> advisors(String kind) {
    return Json.list(client.get("advisors"), spec -> spec).stream()
        .filter(spec -> text(spec, "kind").equals(kind))
        .toList();
  }

  /** Asks LangChain4j for its own sentence, so that this project holds no copy of it. */
  private void noteInstruction(Method method, String returns) {
    String sentence =
        new ServiceOutputParser().outputFormatInstructions(method.getGenericReturnType());
    if (!sentence.isEmpty()) {
      run.wording.put(sentence, returns);
    }
  }

  private static Supplier<Object> retried(Supplier<Object> invoke, JsonNode spec, Turn turn) {
    return () -> {
      for (int left = spec.get("attempts").asInt() - 1; ; left--) {
        try {
          turn.mark(text(spec, "name") + ".attempt");
          return invoke.get();
        } catch (RuntimeException error) {
          if (left == 0) {
            throw error;
          }
        }
      }
    };
  }

  private static Object invoke(Method method, Object service, Object[] arguments) {
    try {
      return method.invoke(service, arguments);
    } catch (IllegalAccessException error) {
      throw new AssertionError(error);
    } catch (InvocationTargetException error) {
      if (error.getCause() instanceof RuntimeException thrown) {
        throw thrown;
      }
      throw new AssertionError(error.getCause());
    }
  }
}
