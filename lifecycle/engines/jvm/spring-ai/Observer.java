package harness;

import io.micrometer.observation.Observation.Context;
import io.micrometer.observation.Observation.ContextView;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.ai.chat.client.advisor.DefaultAroundAdvisorChain;
import org.springframework.ai.chat.client.advisor.observation.AdvisorObservationContext;
import org.springframework.ai.chat.client.observation.ChatClientObservationContext;
import org.springframework.ai.chat.observation.ChatModelObservationContext;
import reactor.core.publisher.Hooks;

/** Turns Spring AI's own observations into spans, and into Sorted, Entered and Left events. */
final class Observer implements ObservationHandler<Context> {
  static final ObservationRegistry REGISTRY = ObservationRegistry.create();

  private static final Map<String, String> STAGES =
      Map.of(
          "spring.ai.chat.client", "client",
          "spring.ai.advisor", "advisor",
          "gen_ai.client.operation", "model",
          "spring.ai.tool", "tool",
          "http.client.requests", "http");

  static {
    REGISTRY.observationConfig().observationHandler(new Observer());
    Hooks.onOperatorError(
        (error, value) -> {
          Turn turn = Turn.current();
          return turn != null && turn.catchUp instanceof Visits visits
              ? visits.caught(error)
              : error;
        });
  }

  private record Span(Turn turn, int index, Integer parent) {}

  /** The advisors that a turn has entered and not yet left, innermost first. */
  static final class Visits implements Runnable {
    private final Turn turn;
    private final Deque<AdvisorObservationContext> open = new ArrayDeque<>();

    Visits(Turn turn) {
      this.turn = turn;
      turn.catchUp = this;
    }

    /** A stream's span stops after the outer advisors have finished. Its response is set before. */
    @Override
    public void run() {
      for (var visit : List.copyOf(open)) {
        if (visit.getChatClientResponse() != null) {
          leave(visit, "ok", List.of());
        }
      }
    }

    /** Without lockstep, a cancel may still be on its way in when the caller's read ends. */
    void closeAll() {
      synchronized (turn.run) {
        run();
        List.copyOf(open).forEach(visit -> leave(visit, "cancelled", List.of()));
      }
    }

    /** If adviseStream throws in place of returning a Flux, its observation never hears of it. */
    private Throwable caught(Throwable error) {
      boolean fromAdviseStream =
          Stream.of(error.getStackTrace())
              .map(StackTraceElement::getClassName)
              .takeWhile(name -> !name.startsWith("reactor."))
              .anyMatch(DefaultAroundAdvisorChain.class.getName()::equals);
      synchronized (turn.run) {
        if (fromAdviseStream && !open.isEmpty()) {
          leave(open.peek(), "error", Json.failures(error));
        }
      }
      return error;
    }

    private void leave(AdvisorObservationContext visit, String outcome, Object error) {
      if (open.remove(visit)) {
        var response = visit.getChatClientResponse();
        turn.report("Left", "id", span(visit).index(), "outcome", outcome, "error", error)
            .put("response", response == null ? null : Views.response(response));
      }
    }
  }

  @Override
  public boolean supportsContext(Context context) {
    return true;
  }

  @Override
  public void onStart(Context context) {
    Turn turn = Turn.current();
    var outer = context.getParentObservation();
    ContextView around = outer == null ? null : outer.getContextView();
    Span parent = around == null ? null : span(around);
    synchronized (turn.run) {
      var span = new Span(turn, turn.spans.size(), parent == null ? null : parent.index());
      context.put(Span.class, span);
      turn.spans.add(view(context, "open"));
      if (context instanceof ChatClientObservationContext client) {
        var chain = client.getAdvisors().stream().map(a -> List.of(a.getName(), a.getOrder()));
        turn.report("Sorted", "advisors", chain.toList());
      } else if (context instanceof AdvisorObservationContext visit) {
        var event = turn.report("Entered", "id", span.index(), "advisor", visit.getAdvisorName());
        event.put("order", visit.getOrder());
        event.put("request", Views.request(visit.getChatClientRequest()));
        if (around instanceof AdvisorObservationContext caller) {
          event.put("parent", span.parent());
          Wording.addComplaint(turn.run, caller, visit);
        }
        ((Visits) turn.catchUp).open.push(visit);
      }
    }
  }

  @Override
  public void onError(Context context) {
    leave(context, "error");
  }

  @Override
  public void onStop(Context context) {
    Span span = span(context);
    boolean cancelled = Application.streams(span.turn()) && unanswered(context);
    String status = context.getError() != null ? "error" : cancelled ? "cancelled" : "ok";
    leave(context, status);
    span.turn().spans.set(span.index(), view(context, status));
  }

  private static void leave(Context context, String outcome) {
    Turn turn = span(context).turn();
    if (context instanceof AdvisorObservationContext visit) {
      synchronized (turn.run) {
        turn.catchUp.run();
        ((Visits) turn.catchUp).leave(visit, outcome, Json.failures(context.getError()));
      }
    }
  }

  private static boolean unanswered(Context context) {
    return context instanceof AdvisorObservationContext visit
            && visit.getChatClientResponse() == null
        || context instanceof ChatClientObservationContext client && client.getResponse() == null
        || context instanceof ChatModelObservationContext model && model.getResponse() == null;
  }

  private static Span span(ContextView context) {
    return context.get(Span.class);
  }

  private static Map<String, Object> view(Context context, String status) {
    String stage = STAGES.getOrDefault(context.getName(), "advisor");
    var attributes = Json.map("lifecycle.stage", stage);
    context.getAllKeyValues().forEach(pair -> attributes.put(pair.getKey(), pair.getValue()));
    String name = Objects.requireNonNullElse(context.getContextualName(), context.getName());
    // Micrometer's tracing handlers name spans in lower case, with hyphens.
    name = name.replaceAll("(?<=.)(\\p{Lu})", "-$1").toLowerCase(Locale.ROOT);
    var view = Json.map("name", name, "stage", stage, "parent", span(context).parent());
    view.putAll(Json.map("status", status, "attributes", attributes));
    return view;
  }
}
