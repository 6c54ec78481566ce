package harness;

import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Makes a stream repeatable without sleeps. All of a turn's asynchronous work goes through one
 * queue, and the provider sends its next frame only when that queue is empty.
 */
public final class Lockstep implements Executor {
  /** Oldest first. A tool round that opens inside a stream is read to its end before the rest. */
  public final Deque<Exchange> open = new ConcurrentLinkedDeque<>();

  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  /** Works until the stream has ended and nothing is left to do, but not on the caller's thread. */
  public void await(CompletableFuture<?> ended) {
    ended.whenComplete((value, error) -> execute(() -> {}));
    CompletableFuture.runAsync(() -> drain(ended), Harness.THREADS).join();
  }

  private void drain(CompletableFuture<?> ended) {
    try {
      while (!ended.isDone() || !tasks.isEmpty()) {
        Exchange newest = open.peekLast();
        if (tasks.isEmpty() && newest != null) {
          newest.acknowledge();
        }
        tasks.take().run();
      }
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }
}
