package dropins;

import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.util.StringUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Turns an unfinished answer into an {@link UnfinishedAnswerException}, on call and on stream
 * (Spring AI 1.1.3):
 *
 * <pre>{@code builder.defaultAdvisors(new FinishGuardAdvisor())}</pre>
 *
 * <p>Spring AI reports success for a stream that closes early, for the finish reasons "length" and
 * "content_filter", for an empty answer, and for a stream with a chunk that it could not read. Each
 * is an error here. Chunks are not held back, so on a stream the error follows the text. An answer
 * that an inner advisor made up, such as a refusal, passes.
 */
public final class FinishGuardAdvisor implements CallAdvisor, StreamAdvisor {

  /** Next to the model, so that memory and {@code ToolCallAdvisor} see the error. */
  public static final int DEFAULT_ORDER = LOWEST_PRECEDENCE - 100;

  private static final Set<String> FINISHED =
      Set.of("stop", "tool_calls", "tool_call", "returndirect");

  private final int order;

  public FinishGuardAdvisor() {
    this(DEFAULT_ORDER);
  }

  public FinishGuardAdvisor(int order) {
    this.order = order;
  }

  @Override
  public String getName() {
    return "FinishGuardAdvisor";
  }

  @Override
  public int getOrder() {
    return order;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    ChatClientResponse response = chain.nextCall(request);
    Answer answer = new Answer();
    answer.add(response);
    answer.check();
    return response;
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return Flux.defer(
        () -> {
          Answer answer = new Answer();
          return chain
              .nextStream(request)
              .doOnNext(answer::add)
              .concatWith(Mono.fromRunnable(answer::check));
        });
  }

  /** The model did not finish. The message says why, and never quotes the answer. */
  public static final class UnfinishedAnswerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String partialText;

    UnfinishedAnswerException(String why, String partialText) {
      super("The answer is unfinished: " + why);
      this.partialText = partialText;
    }

    /** The text that did arrive, for a caller that wants to show it anyway. */
    public String getPartialText() {
      return partialText;
    }
  }

  private static final class Answer {
    private final StringBuilder text = new StringBuilder();
    private String reason = "";
    private boolean fromModel;
    private boolean callsTools;
    private boolean gap;

    void add(ChatClientResponse chunk) {
      ChatResponse response = chunk.chatResponse();
      if (response == null) {
        return;
      }
      boolean hasId = StringUtils.hasText(response.getMetadata().getId());
      fromModel |= hasId;
      Generation generation = response.getResult();
      if (generation == null) {
        // This is all that is left of an unreadable chunk, or of an error sent inside the stream.
        gap |= !hasId;
        return;
      }
      String piece = Objects.toString(generation.getOutput().getText(), "");
      String finish = Objects.toString(generation.getMetadata().getFinishReason(), "");
      text.append(piece);
      callsTools |= response.hasToolCalls();
      if (!finish.isEmpty() || !piece.isEmpty()) {
        reason = finish.toLowerCase(Locale.ROOT);
      }
    }

    void check() {
      String why = null;
      if (!reason.isEmpty() && !FINISHED.contains(reason)) {
        why = "its finish reason is " + reason;
      } else if (!StringUtils.hasText(text) && !callsTools && !reason.equals("returndirect")) {
        why = "it is empty";
      } else if (gap) {
        why = "a chunk was lost";
      } else if (reason.isEmpty() && fromModel) {
        why = "it has no finish reason";
      }
      if (why != null) {
        throw new UnfinishedAnswerException(why, text.toString());
      }
    }
  }
}
