package harness;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.Exceptions;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Stands in for boundedElastic: a paced turn's work goes to its lockstep queue. */
record PacedScheduler(Scheduler stock) implements Scheduler {
  static void install() {
    // Reactor signals such an error to nobody, so the stream would only hang.
    Schedulers.onHandleError(
        (thread, error) -> {
          if (Exceptions.isJvmFatal(error)) {
            Harness.stop(error.toString());
          }
        });
    Schedulers.setFactory(
        new Schedulers.Factory() {
          @Override
          public Scheduler newBoundedElastic(
              int threads, int queued, ThreadFactory maker, int ttl) {
            return new PacedScheduler(
                Schedulers.Factory.super.newBoundedElastic(threads, queued, maker, ttl));
          }
        });
  }

  private Scheduler chosen() {
    Turn turn = Turn.current();
    boolean paced = turn != null && turn.paced() && Application.streams(turn);
    return paced ? Schedulers.fromExecutor(turn.lockstep) : stock;
  }

  @Override
  public void init() {
    stock.init();
  }

  @Override
  public Disposable schedule(Runnable task) {
    return chosen().schedule(task);
  }

  @Override
  public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
    return stock.schedule(task, delay, unit);
  }

  @Override
  public Worker createWorker() {
    return chosen().createWorker();
  }
}
