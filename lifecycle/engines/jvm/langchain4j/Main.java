package harness;

import java.io.IOException;

/** The harness for LangChain4j. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    // Each open stream holds a thread of the common pool, and a schedule keeps many open.
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "256");
    Backoff.install();
    Harness.serve(run -> new Application(run)::play);
  }
}
