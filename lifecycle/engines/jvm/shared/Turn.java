package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Records a turn's events, injects its faults and follows its schedule, as director.py does. */
public final class Turn {
  // Turns run one at a time, so every thread that acts is acting for this one.
  static volatile Turn current;

  public final Run run;
  public final int index;
  public final JsonNode spec;
  public final Lockstep lockstep = new Lockstep();
  public final List<Map<String, Object>> spans = Collections.synchronizedList(new ArrayList<>());

  /** Runs before each event is recorded, to record first what has happened unannounced. */
  public Runnable catchUp = () -> {};

  private final Map<String, Integer> counts = new HashMap<>();
  private int sites;
  private volatile boolean databaseUp = true;

  Turn(Run run, int index, JsonNode spec) {
    this.run = run;
    this.index = index;
    this.spec = spec;
  }

  /** Null while the application is being built. */
  public static Turn current() {
    return current;
  }

  /** Whether streams run in lockstep with the provider. */
  public boolean paced() {
    return spec.get("paced").asBoolean();
  }

  public boolean databaseUp() {
    return databaseUp;
  }

  /** Records an event of core/events.py, given its class name, keys and values. */
  public Map<String, Object> report(String type, Object... fields) {
    var event = Json.map(fields);
    event.put("type", type);
    event.put("turn", index);
    synchronized (run) {
      if (!type.equals("Left")) {
        catchUp.run();
      }
      run.events.add(event);
    }
    return event;
  }

  /** Records a retry's wait, in place of sleeping. */
  public void waited(long millis) {
    report("Waited", "seconds", millis / 1000.0);
  }

  public void mark(String name) {
    site("Mark", List.of(name));
  }

  /**
   * Records a step where the schedule may pause this turn, and where an injected fault is thrown.
   *
   * @param names the step's name, then what else a fault may call it
   */
  public Map<String, Object> site(String type, List<String> names, Object... fields) {
    if (run.baton != null) {
      run.baton.reach(index, names.get(0));
      current = this;
    }
    var event = report(type, fields);
    event.put("name", names.get(0));
    if (++sites > run.plan.get("max_events").asInt()) {
      Harness.stop("turn %d was stopped after %,d events".formatted(index + 1, sites - 1));
    }
    names.forEach(name -> counts.merge(name, 1, Integer::sum));
    databaseUp &= !setsOff(names, spec.get("outages"));
    if (setsOff(names, spec.get("faults"))) {
      event.putAll(Json.map("failed", true, "injected", true));
      throw new IllegalStateException("injected fault");
    }
    return event;
  }

  /** Does a site's work, and notes on its event if that throws. */
  public static <T> T doing(Map<String, Object> site, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException error) {
      site.put("failed", true);
      throw error;
    }
  }

  /** Records the site {@code http}, and numbers the request that is about to be sent. */
  public Exchange exchange() {
    mark("http");
    synchronized (run) {
      run.exchanges.add(run.events.size());
      return new Exchange(this, run.exchanges.size() - 1);
    }
  }

  private boolean setsOff(List<String> names, JsonNode triggers) {
    for (JsonNode trigger : triggers) {
      String event = Json.text(trigger, "event");
      int nth = trigger.get("nth").asInt();
      if (names.contains(event) && (nth == 0 || nth == counts.get(event))) {
        return true;
      }
    }
    return false;
  }
}
