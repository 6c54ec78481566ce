package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One lab being run: its plan (see plan.py), and the history so far. */
public final class Run {
  public final JsonNode plan;
  public final JsonNode lab;

  /** The framework's own sentences, each with its key in plan.py's WORDING. */
  public final Map<String, String> wording = new ConcurrentHashMap<>();

  final List<Map<String, Object>> events = new ArrayList<>();

  /** For each HTTP request, by its number: how many events came before it. */
  final List<Integer> exchanges = new ArrayList<>();

  Baton baton;

  Run(JsonNode plan) {
    this.plan = plan;
    this.lab = plan.get("lab");
  }

  Map<String, Object> play(Function<Run, Consumer<Turn>> framework) {
    Turn.current = null;
    Consumer<Turn> application = framework.apply(this);
    Harness.alive();
    var turns = new ArrayList<Turn>();
    lab.get("turns").forEach(spec -> turns.add(new Turn(this, turns.size(), spec)));
    var cues =
        Json.list(
            plan.get("cues"),
            cue -> new Baton.Cue(cue.get("turn").asInt(), Json.text(cue, "event")));
    Consumer<Integer> play =
        index -> {
          application.accept(Turn.current = turns.get(index));
          Harness.alive();
        };
    List<Integer> missed = List.of();
    for (JsonNode indexes : plan.get("batches")) {
      var batch = Json.list(indexes, JsonNode::asInt);
      baton = !cues.isEmpty() && batch.contains(cues.get(0).turn()) ? new Baton(cues, batch) : null;
      if (baton == null) {
        play.accept(batch.get(0));
      } else {
        missed = baton.run(play);
      }
    }
    synchronized (this) {
      var result = Json.map("events", List.copyOf(events), "exchanges", List.copyOf(exchanges));
      result.put("spans", turns.stream().map(turn -> List.copyOf(turn.spans)).toList());
      result.putAll(Json.map("wording", wording, "missed_cues", missed));
      return result;
    }
  }
}
