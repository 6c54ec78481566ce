package harness;

import java.io.IOException;

/** The harness for Spring AI. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException {
    PacedScheduler.install();
    Harness.serve(run -> new Application(run)::play);
  }
}
