package harness;

import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.service.TokenStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes down what a method returns or throws, and every callback of its stream. */
final class Caller {
  private final Http http;
  private final int cancelAfter;
  private final List<Map<String, Object>> callbacks = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int tokens;
  private boolean cancelled;
  private Object value;
  private Throwable error;

  Caller(Turn turn, Http http) {
    this.http = http;
    this.cancelAfter = turn.spec.get("cancel_after").asInt(-1);
  }

  void returned(Object result) {
    value = result;
    text.append(result instanceof String string ? string : "");
  }

  synchronized void failed(Throwable thrown) {
    error = error == null ? thrown : error;
  }

  void read(TokenStream stream) {
    stream
        .onPartialResponseWithContext(this::token)
        .onPartialThinking(thinking -> note("thinking", thinking.text()))
        .onToolExecuted(execution -> note("tool", execution.request().name()))
        .onError(this::error)
        .onCompleteResponse(response -> note("complete", response.aiMessage().text()))
        .start();
    http.awaitStreams();
  }

  synchronized Map<String, Object> ended() {
    String outcome = error != null ? "error" : cancelled ? "cancelled" : "ok";
    var ended = Json.map("outcome", outcome, "text", text.toString(), "value", value);
    ended.putAll(
        Json.map("error", Json.failures(error), "cancelled", cancelled, "callbacks", callbacks));
    return ended;
  }

  private synchronized void token(PartialResponse token, PartialResponseContext context) {
    note("token", token.text());
    text.append(token.text());
    if (++tokens == cancelAfter) {
      cancelled = true;
      context.streamingHandle().cancel();
    }
  }

  private void error(Throwable thrown) {
    // What follows the release of a blocked thread would never have happened.
    if (!http.released()) {
      note("error", thrown.getClass().getSimpleName());
      failed(thrown);
    }
  }

  private synchronized void note(String kind, String what) {
    callbacks.add(Json.map(kind, Objects.requireNonNullElse(what, "")));
  }
}
