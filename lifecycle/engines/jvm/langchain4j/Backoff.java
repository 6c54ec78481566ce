package harness;

import dev.langchain4j.internal.RetryUtils;
import java.lang.reflect.Field;

/** The model's retry policy sleeps, and cannot be replaced. We read its waits, then zero them. */
final class Backoff {
  private static final long[] MILLIS = new long[100];

  private Backoff() {}

  static void install() throws ReflectiveOperationException {
    var policy = RetryUtils.DEFAULT_RETRY_POLICY;
    for (int retry = 0; retry < MILLIS.length; retry++) {
      MILLIS[retry] = Math.round(policy.rawDelayMs(retry));
    }
    Field delay = policy.getClass().getDeclaredField("delayMillis");
    delay.setAccessible(true);
    delay.setInt(policy, 0);
  }

  /** The wait before this retry, counted from 0, without its jitter. */
  static long millis(int retry) {
    return MILLIS[retry];
  }
}
