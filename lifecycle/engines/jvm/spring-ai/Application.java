package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.ChatClient.CallResponseSpec;
import org.springframework.ai.chat.client.ChatClient.ChatClientRequestSpec;
import org.springframework.ai.chat.client.ChatClient.StreamResponseSpec;
import org.springframework.ai.chat.prompt.ChatOptions;
import reactor.core.publisher.Mono;

/** A lab's set-up as an application: the clients, and the code that a caller would write. */
final class Application {
  record Person(String name, int age) {}

  private record Instance(ChatClient client, Memory memory) {}

  private final Run run;
  private final Map<String, Instance> instances = new HashMap<>();
  private final Map<String, ChatOptions> reused = new HashMap<>();

  Application(Run run) {
    this.run = run;
    var model = Models.build(run);
    JsonNode defaults = run.lab.get("client");
    for (JsonNode turn : run.lab.get("turns")) {
      instances.computeIfAbsent(
          text(turn, "store"),
          store -> {
            var memory = new Memory(run);
            var bare = ChatClient.builder(model, Observer.REGISTRY, null, null);
            return new Instance(withDefaults(bare, defaults, memory).build(), memory);
          });
    }
  }

  static boolean streams(Turn turn) {
    return text(turn.spec, "mode").equals("stream");
  }

  void play(Turn turn) {
    Instance instance = instances.get(text(turn.spec, "store"));
    var observer = new Observer.Visits(turn);
    turn.report("Started", "memory", instance.memory().dump());
    var advisors = Advisors.of(run, turn.spec, instance.memory());
    var ended = Json.map();
    Advisors.CALLER.set(text(turn.spec, "thread_local"));
    try {
      var request = withSettings(instance.client().prompt().advisors(advisors), turn.spec);
      Consumer<Map<String, Object>> read;
      if (streams(turn)) {
        var response = request.stream();
        read = into -> read(response, turn, into);
      } else {
        var response = request.call();
        read = into -> read(response, turn, into);
      }
      for (int left = turn.spec.get("reads").asInt(); left > 0; left--) {
        ended.keySet().removeIf(key -> !key.equals("cancelled"));
        read.accept(ended);
        observer.closeAll();
      }
    } catch (RuntimeException error) {
      fail(ended, error);
    } finally {
      Advisors.CALLER.remove();
    }
    ended.put("memory", instance.memory().dump());
    turn.report("Ended").putAll(ended);
  }

  private ChatClient.Builder withDefaults(ChatClient.Builder client, JsonNode side, Memory memory) {
    client.defaultSystem(system(side)).defaultUser(user(side));
    if (side.hasNonNull("options")) {
      client.defaultOptions(Models.options(side.get("options")));
    }
    return client
        .defaultAdvisors(Advisors.of(run, side, memory))
        .defaultAdvisors(advisors -> advisors.params(Json.strings(side.get("context"))))
        .defaultToolCallbacks(LabTool.of(run, side))
        .defaultToolContext(Json.strings(side.get("tool_context")));
  }

  private ChatClientRequestSpec withSettings(ChatClientRequestSpec request, JsonNode side) {
    request.system(system(side)).user(user(side));
    JsonNode options = side.get("options");
    if (options.hasNonNull("reuse")) {
      request.options(reused.computeIfAbsent(text(options, "reuse"), n -> Models.options(options)));
    } else if (!options.isNull()) {
      request.options(Models.options(options));
    }
    return request
        .messages(Json.list(side.get("messages"), Views::message))
        .advisors(advisors -> advisors.params(Json.strings(side.get("context"))))
        .toolCallbacks(LabTool.of(run, side))
        .toolContext(Json.strings(side.get("tool_context")));
  }

  private static Consumer<ChatClient.PromptSystemSpec> system(JsonNode side) {
    return spec ->
        (side.hasNonNull("system") ? spec.text(text(side, "system")) : spec)
            .params(Json.strings(side.get("system_params")));
  }

  private static Consumer<ChatClient.PromptUserSpec> user(JsonNode side) {
    return spec ->
        (side.hasNonNull("user") ? spec.text(text(side, "user")) : spec)
            .params(Json.strings(side.get("user_params")));
  }

  private void read(CallResponseSpec response, Turn turn, Map<String, Object> ended) {
    String view = text(turn.spec, "view");
    if (!view.equals("content")) {
      Wording.addFormat(run);
    }
    try {
      String text = null;
      switch (view) {
        case "entity" -> ended.put("value", response.entity(Person.class));
        case "response-entity" -> {
          var pair = response.responseEntity(Person.class);
          var first = pair.response() == null ? null : pair.response().getResult();
          text = first == null ? null : first.getOutput().getText();
          ended.put("value", pair.entity());
        }
        default -> text = response.content();
      }
      ended.put("text", text == null ? "" : text);
    } catch (RuntimeException | LinkageError | AssertionError error) {
      fail(ended, error);
    }
  }

  private static void read(StreamResponseSpec response, Turn turn, Map<String, Object> ended) {
    var received = new ArrayList<String>();
    int enough = turn.spec.get("cancel_after").asInt(-1);
    long delay = Math.round(turn.spec.get("read_delay").asDouble() * 1e9);
    CompletableFuture<Void> done =
        response
            .content()
            .doOnNext(chunk -> dwell(delay))
            .doOnNext(received::add)
            .takeUntil(chunk -> received.size() == enough)
            .doOnError(error -> fail(ended, error))
            .onErrorResume(error -> Mono.empty())
            .then()
            .toFuture();
    turn.lockstep.await(done);
    if (received.size() == enough) {
      ended.putAll(Json.map("outcome", "cancelled", "cancelled", true));
    }
    ended.put("text", String.join("", received));
  }

  /** A slow consumer really is slow: that is what overflows Reactor's buffers. */
  private static void dwell(long nanos) {
    if (nanos > 0) {
      Harness.alive();
      LockSupport.parkNanos(nanos);
    }
  }

  private static void fail(Map<String, Object> ended, Throwable error) {
    ended.putAll(Json.map("outcome", "error", "error", Json.failures(error)));
  }
}
