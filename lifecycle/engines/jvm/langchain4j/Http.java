package harness;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.jdk.JdkHttpClient;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.http.client.sse.ServerSentEventContext;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.langchain4j.model.chat.listener.ChatModelListener;
import dev.langchain4j.model.chat.listener.ChatModelRequestContext;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;

/** One turn's way to the real JdkHttpClient, with each request numbered and each stream paced. */
final class Http implements HttpClient, HttpClientBuilder, ChatModelListener {
  private static final HttpClient PATIENT = client(null);
  private static final Map<String, HttpClient> IMPATIENT = new ConcurrentHashMap<>();

  private final Turn turn;

  // No callback marks the end of a streamed turn, so it ends when no response is left open.
  private final Phaser open = new Phaser(1);
  private volatile boolean released;
  private int attempts;

  Http(Turn turn) {
    this.turn = turn;
  }

  void awaitStreams() {
    open.arriveAndAwaitAdvance();
  }

  /** Whether we had to free a thread that LangChain4j would have left blocked for ever. */
  boolean released() {
    return released;
  }

  /** A model round begins. Each further request within it is a retry. */
  @Override
  public void onRequest(ChatModelRequestContext context) {
    attempts = 0;
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest bare) {
    if (attempts++ > 0) {
      turn.waited(Backoff.millis(attempts - 2));
    }
    Exchange exchange = turn.exchange();
    // A blocking call reads the body as it comes, so the provider need not wait.
    exchange.received(Integer.MAX_VALUE);
    exchange.acknowledge();
    HttpRequest request = with(bare, exchange.headers());
    SuccessfulHttpResponse response = PATIENT.execute(request);
    HttpClient impatient = impatient(response);
    return impatient == null ? response : impatient.execute(timed(request));
  }

  @Override
  public void execute(
      HttpRequest bare, ServerSentEventParser parser, ServerSentEventListener listener) {
    Exchange exchange = turn.exchange();
    new Stream(with(bare, exchange.headers()), exchange, parser, listener).send();
  }

  /** Passes one response on, and notes when LangChain4j has finished with it. */
  private final class Stream implements ServerSentEventListener {
    private final HttpRequest request;
    private final ServerSentEventParser paced;
    private final ServerSentEventListener listener;
    private final Thread waiting = waitsOnlyForCompletion() ? Thread.currentThread() : null;
    private volatile HttpClient impatient;
    private volatile boolean opened;

    Stream(
        HttpRequest request,
        Exchange exchange,
        ServerSentEventParser parser,
        ServerSentEventListener listener) {
      this.request = request;
      this.paced = (body, events) -> parser.parse(new Paced(body, exchange), events);
      this.listener = listener;
    }

    void send() {
      open.register();
      PATIENT.execute(request, paced, this);
    }

    @Override
    public void onOpen(SuccessfulHttpResponse response) {
      impatient = impatient(response);
      opened = impatient == null;
      listener.onOpen(response);
    }

    @Override
    public void onEvent(ServerSentEvent event, ServerSentEventContext context) {
      listener.onEvent(event, context);
    }

    @Override
    public void onError(Throwable error) {
      listener.onError(error);
      if (!opened) {
        if (waiting != null) {
          released = true;
          waiting.interrupt();
        }
        open.arriveAndDeregister();
      }
    }

    @Override
    public void onClose() {
      if (!opened) {
        impatient.execute(timed(request), paced, this);
        return;
      }
      try {
        listener.onClose();
      } finally {
        Thread.interrupted(); // The pool will use this thread again.
        open.arriveAndDeregister();
      }
    }
  }

  /**
   * The parser reads again only when it has handled all it got, so that is when to ask for more.
   */
  private static final class Paced extends FilterInputStream {
    private final Exchange exchange;

    Paced(InputStream body, Exchange exchange) {
      super(body);
      this.exchange = exchange;
    }

    @Override
    public int available() {
      return 0;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      exchange.received(0);
      exchange.acknowledge();
      int count = super.read(buffer, offset, length);
      exchange.received(Math.max(count, 0));
      return count;
    }
  }

  /** A guardrail's streamed retry waits on a latch that no error counts down. */
  private static boolean waitsOnlyForCompletion() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getClassName().endsWith("StreamingToSynchronousChatExecutor")));
  }

  private static HttpClient impatient(SuccessfulHttpResponse response) {
    List<String> stalls = response.headers().get(Exchange.STALLS);
    return stalls == null
        ? null
        : IMPATIENT.computeIfAbsent(
            stalls.get(0), millis -> client(Duration.ofMillis(Long.parseLong(millis))));
  }

  private static HttpClient client(Duration timeout) {
    return JdkHttpClient.builder()
        .httpClientBuilder(Exchange.client())
        .readTimeout(timeout)
        .build();
  }

  private static HttpRequest timed(HttpRequest request) {
    return with(request, Map.of(Exchange.TIMED, "true"));
  }

  private static HttpRequest with(HttpRequest request, Map<String, String> headers) {
    var copy = HttpRequest.builder().method(request.method()).url(request.url());
    return copy.headers(new HashMap<>(request.headers()))
        .addHeaders(headers)
        .body(request.body())
        .build();
  }

  // The model builds its client through these. The provider simulates the timeouts.

  @Override
  public HttpClient build() {
    return this;
  }

  @Override
  public Duration connectTimeout() {
    return null;
  }

  @Override
  public HttpClientBuilder connectTimeout(Duration timeout) {
    return this;
  }

  @Override
  public Duration readTimeout() {
    return null;
  }

  @Override
  public HttpClientBuilder readTimeout(Duration timeout) {
    return this;
  }
}
