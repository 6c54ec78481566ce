package harness;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Runs overlapping turns one at a time, in the order of a schedule. baton.py explains the rules.
 */
final class Baton {
  record Cue(int turn, String event) {}

  private final List<Cue> cues;
  private final List<Integer> unfinished;
  private final List<Integer> missed = new ArrayList<>();
  private int position;
  private boolean met;

  Baton(List<Cue> cues, List<Integer> turns) {
    this.cues = cues;
    this.unfinished = new ArrayList<>(turns);
  }

  /** Returns the indexes of the cues that could not be followed. */
  List<Integer> run(Consumer<Integer> play) {
    List.copyOf(unfinished).stream()
        .map(turn -> CompletableFuture.runAsync(() -> runOne(turn, play), Harness.THREADS))
        .toList()
        .forEach(CompletableFuture::join);
    return missed;
  }

  private void runOne(int turn, Consumer<Integer> play) {
    try {
      reach(turn, "start");
      play.accept(turn);
    } finally {
      finish(turn);
    }
  }

  synchronized void reach(int turn, String event) {
    var here = new Cue(turn, event);
    if (event.equals("store.insert")) {
      if (!here.equals(cue()) || met) {
        return;
      }
      met = true;
    }
    if (met && holder() == turn) {
      advance();
    }
    while (holder() != turn) {
      try {
        wait();
      } catch (InterruptedException error) {
        throw new IllegalStateException(error);
      }
    }
    met = here.equals(cue());
  }

  private synchronized void finish(Integer turn) {
    if (met) {
      advance();
    }
    unfinished.remove(turn);
    skipFinished();
  }

  private void advance() {
    position++;
    met = false;
    skipFinished();
  }

  private void skipFinished() {
    for (; cue() != null && !unfinished.contains(cue().turn()); position++) {
      if (!cue().event().equals("end")) {
        missed.add(position);
      }
    }
    notifyAll();
  }

  private Cue cue() {
    return position < cues.size() ? cues.get(position) : null;
  }

  private int holder() {
    return cue() == null ? unfinished.get(0) : cue().turn();
  }
}
