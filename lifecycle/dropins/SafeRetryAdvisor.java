package dropins;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;
import org.springframework.util.Assert;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Retries a stream, but only while nothing has happened that a retry would repeat (Spring AI
 * 1.1.3):
 *
 * <pre>{@code builder.defaultAdvisors(new SafeRetryAdvisor(3))}</pre>
 *
 * <p>It retries a failed connection and the statuses 408, 429 and 5xx, after about 1, 2, 4 and at
 * most 30 seconds. Once a chunk has arrived or a tool has run, an error goes to the caller
 * unchanged. Tools given by bean name cannot be watched, so such a request is retried only inside
 * {@code ToolCallAdvisor}.
 *
 * <p>{@code call()} is left alone: the model retries it, under {@code spring.ai.retry.*}.
 */
public final class SafeRetryAdvisor implements StreamAdvisor {

  /** Inside memory and {@code ToolCallAdvisor}, so that neither runs again. */
  public static final int DEFAULT_ORDER = LOWEST_PRECEDENCE - 200;

  private static final long MAX_WAIT_SECONDS = 30;

  private final int attempts;
  private final int order;
  private final Function<Duration, Mono<?>> wait;

  /** {@code attempts} counts the first one too. */
  public SafeRetryAdvisor(int attempts) {
    this(attempts, DEFAULT_ORDER, SafeRetryAdvisor::waitWithJitter);
  }

  /** {@code wait} completes when a back-off is over. A test can pass one that does not sleep. */
  public SafeRetryAdvisor(int attempts, int order, Function<Duration, Mono<?>> wait) {
    Assert.isTrue(attempts >= 1, "attempts must be at least 1");
    this.attempts = attempts;
    this.order = order;
    this.wait = Objects.requireNonNull(wait, "wait");
  }

  /** Waits for 75% to 125% of the time, so that clients that failed together come back apart. */
  public static Mono<?> waitWithJitter(Duration time) {
    double factor = ThreadLocalRandom.current().nextDouble(0.75, 1.25);
    return Mono.delay(Duration.ofMillis(Math.round(time.toMillis() * factor)));
  }

  @Override
  public String getName() {
    return "SafeRetryAdvisor";
  }

  @Override
  public int getOrder() {
    return order;
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return Flux.defer(
        () -> {
          AtomicBoolean begun = new AtomicBoolean();
          ChatClientRequest watched = watchTools(request, begun);
          // Running a chain uses it up, so retries take a copy. The first attempt does not: it
          // would
          // leave the model in the chain for a second subscriber to reach past every outer advisor.
          AtomicBoolean used = new AtomicBoolean();
          return Flux.defer(
                  () -> (used.getAndSet(true) ? chain.copy(this) : chain).nextStream(watched))
              .doOnNext(chunk -> begun.set(true))
              .retryWhen(
                  Retry.from(
                      failures ->
                          failures.concatMap(
                              signal -> backOff(signal.failure(), signal.totalRetries(), begun))));
        });
  }

  private Mono<Boolean> backOff(Throwable error, long retries, AtomicBoolean begun) {
    if (begun.get() || retries + 1 >= attempts || !isTransient(error)) {
      return Mono.error(error);
    }
    long seconds = Math.min(1L << Math.min(retries, 30), MAX_WAIT_SECONDS);
    return wait.apply(Duration.ofSeconds(seconds)).thenReturn(true);
  }

  private static boolean isTransient(Throwable error) {
    // Each BaseAdvisor further in wraps the error once more.
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof WebClientRequestException) {
        return true;
      }
      if (cause instanceof WebClientResponseException response) {
        // With a status under 400, it is the body that broke.
        int status = response.getStatusCode().value();
        return status < 400 || status == 408 || status == 429 || status >= 500;
      }
    }
    return false;
  }

  /** The model runs tools without sending a chunk, so only the tools can tell that they ran. */
  private static ChatClientRequest watchTools(ChatClientRequest request, AtomicBoolean begun) {
    if (!(request.prompt().getOptions() instanceof ToolCallingChatOptions options)
        || !ToolCallingChatOptions.isInternalToolExecutionEnabled(options)) {
      return request;
    }
    begun.set(!options.getToolNames().isEmpty());
    if (options.getToolCallbacks().isEmpty()) {
      return request;
    }
    ToolCallingChatOptions copy = options.copy();
    copy.setToolCallbacks(
        options.getToolCallbacks().stream()
            .<ToolCallback>map(tool -> new WatchedTool(tool, begun))
            .toList());
    return request.mutate().prompt(new Prompt(request.prompt().getInstructions(), copy)).build();
  }

  private record WatchedTool(ToolCallback tool, AtomicBoolean ran) implements ToolCallback {
    @Override
    public ToolDefinition getToolDefinition() {
      return tool.getToolDefinition();
    }

    @Override
    public ToolMetadata getToolMetadata() {
      return tool.getToolMetadata();
    }

    @Override
    public String call(String input) {
      ran.set(true);
      return tool.call(input);
    }

    @Override
    public String call(String input, ToolContext context) {
      ran.set(true);
      return tool.call(input, context);
    }
  }
}
