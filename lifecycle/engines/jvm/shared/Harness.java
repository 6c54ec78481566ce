package harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The protocol: one JSON object a line, on standard input and output. See process.py. */
public final class Harness {
  // Each round of a streamed tool loop adds its operators to the stack.
  private static final long STACK_BYTES = 256L << 20;
  private static final String THREAD_NAME = "lab";
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final OutputStream PIPE = new FileOutputStream(FileDescriptor.out);

  static final ExecutorService THREADS =
      Executors.newCachedThreadPool(task -> new Thread(null, task, THREAD_NAME, STACK_BYTES));

  private Harness() {}

  /**
   * Runs labs until the input ends.
   *
   * @param framework builds a lab's application, and returns the code that plays one turn on it
   */
  public static void serve(Function<Run, Consumer<Turn>> framework) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    // A user's advisor may print or read. Neither may touch the protocol.
    System.setOut(System.err);
    System.setIn(InputStream.nullInputStream());
    for (String line; (line = input.readLine()) != null; ) {
      JsonNode request = MAPPER.readTree(line);
      THREADS.execute(() -> answer(request, framework));
    }
    Runtime.getRuntime().halt(0);
  }

  private static void answer(JsonNode request, Function<Run, Consumer<Turn>> framework) {
    try {
      switch (request.get("op").asText()) {
        case "run" -> send(Json.map("result", new Run(request).play(framework)));
        case "reflect" -> send(Json.map("result", Types.describe(request.get("classes"))));
        default -> stop(whereThreadsWait());
      }
    } catch (Refused refused) {
      send(Json.map("aborted", refused.getMessage()));
    } catch (Throwable error) {
      stop(error.getCause() == null ? error.toString() : error + ": " + error.getCause());
    }
  }

  /** Gives up on the lab. Its threads may be anywhere, so the next lab gets a new JVM. */
  static void stop(String why) {
    send(Json.map("aborted", why, "fatal", true));
    Runtime.getRuntime().halt(1);
  }

  /** Tells Python that the lab is slow, not stuck. */
  public static void alive() {
    send(Map.of());
  }

  static synchronized void send(Map<String, Object> message) {
    try {
      // Through a String, so that half a surrogate pair becomes "?" and not an escape that is no
      // text.
      PIPE.write((MAPPER.writeValueAsString(message) + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static String whereThreadsWait() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getName().equals(THREAD_NAME))
        .flatMap(thread -> Stream.of(thread.getValue()).filter(Harness::outsideTheJdk).limit(1))
        .filter(frame -> !frame.getClassName().startsWith("harness."))
        .map(
            frame ->
                frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber())
        .collect(Collectors.joining(" and "));
  }

  private static boolean outsideTheJdk(StackTraceElement frame) {
    return frame.getModuleName() == null;
  }

  /** The lab's set-up cannot be built. The JVM is still fit for the next lab. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refused(String why) {
      super(why);
    }
  }
}
