package dropins;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolExecutionResult;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Chat memory that stores a whole turn or nothing. Use it in place of {@code
 * MessageChatMemoryAdvisor} (Spring AI 1.1.3):
 *
 * <pre>{@code builder.defaultAdvisors(new TurnMemoryAdvisor(chatMemory))}</pre>
 *
 * <p>The last user message and the answer's text are stored in one write, once the model has
 * finished. An error, an empty, cut-off or gapped answer, and an answer that an advisor made up (a
 * refusal, a cache hit) store nothing. To have a cached answer stored, give it the finish reason
 * "stop". Tool calls and their results are never stored, so the window cannot part them.
 *
 * <p>Every request must pass {@link ChatMemory#CONVERSATION_ID}. If the write fails, the caller
 * gets that error. Nothing is locked: overlapping turns of one conversation can still overwrite
 * each other inside {@code MessageWindowChatMemory}.
 */
public final class TurnMemoryAdvisor implements CallAdvisor, StreamAdvisor {

  /** Outside {@code ToolCallAdvisor}, so that all tool rounds make one turn. */
  public static final int DEFAULT_ORDER = HIGHEST_PRECEDENCE + 200;

  /** What to store when the caller cancels a stream before the answer is finished. */
  public enum OnCancel {
    /** Nothing, as if the question had not been asked. */
    DISCARD,
    /** The question and the text so far. Later turns take that text for a whole answer. */
    KEEP_PARTIAL
  }

  private final ChatMemory memory;
  private final OnCancel onCancel;
  private final int order;
  private final Scheduler scheduler;

  public TurnMemoryAdvisor(ChatMemory memory) {
    this(memory, OnCancel.DISCARD);
  }

  public TurnMemoryAdvisor(ChatMemory memory, OnCancel onCancel) {
    this(memory, onCancel, DEFAULT_ORDER, Schedulers.boundedElastic());
  }

  /** On a stream, the memory's blocking read and write run on {@code scheduler}. */
  public TurnMemoryAdvisor(ChatMemory memory, OnCancel onCancel, int order, Scheduler scheduler) {
    this.memory = Objects.requireNonNull(memory, "memory");
    this.onCancel = Objects.requireNonNull(onCancel, "onCancel");
    this.order = order;
    this.scheduler = Objects.requireNonNull(scheduler, "scheduler");
  }

  @Override
  public String getName() {
    return "TurnMemoryAdvisor";
  }

  @Override
  public int getOrder() {
    return order;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    Turn turn = new Turn(request);
    ChatClientResponse response = chain.nextCall(turn.withHistory);
    turn.add(response);
    turn.store(false);
    return response;
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    // Completion waits for the write, so the caller's next turn finds this one in memory.
    return Flux.usingWhen(
        Mono.fromCallable(() -> new Turn(request)).subscribeOn(scheduler),
        turn ->
            chain
                .nextStream(turn.withHistory)
                .doOnNext(turn::add)
                .concatWith(storeLater(turn, false)),
        turn -> Mono.empty(),
        (turn, error) -> Mono.empty(),
        turn -> storeLater(turn, onCancel == OnCancel.KEEP_PARTIAL));
  }

  private Mono<ChatClientResponse> storeLater(Turn turn, boolean evenPartial) {
    return Mono.<ChatClientResponse>fromRunnable(() -> turn.store(evenPartial))
        .subscribeOn(scheduler);
  }

  /** One question and its answer so far. Synchronized, as a cancel can come from any thread. */
  private final class Turn {
    private final String conversation;
    private final ChatClientRequest withHistory;
    private final StringBuilder text = new StringBuilder();
    private UserMessage question;
    private boolean fromModel;
    private boolean finished;
    private boolean gap;
    private boolean stored;

    Turn(ChatClientRequest request) {
      // Taken from the request: an inner advisor may return a response without the context.
      conversation = Objects.toString(request.context().get(ChatMemory.CONVERSATION_ID), "");
      Assert.hasText(conversation, "Pass ChatMemory.CONVERSATION_ID as an advisor param");
      List<Message> messages = new ArrayList<>();
      boolean begun = false;
      for (Message message : memory.get(conversation)) {
        // The window may have cut the oldest turn. What is left of it is not sent.
        begun |= message instanceof UserMessage;
        if (begun || message instanceof SystemMessage) {
          messages.add(message);
        }
      }
      for (Message message : request.prompt().getInstructions()) {
        messages.add(message);
        if (message instanceof UserMessage user) {
          question = user;
        }
      }
      for (int at = 0; at < messages.size(); at++) {
        if (messages.get(at) instanceof SystemMessage) {
          messages.add(0, messages.remove(at));
          break;
        }
      }
      Prompt prompt = new Prompt(messages, request.prompt().getOptions());
      withHistory = request.mutate().prompt(prompt).build();
    }

    synchronized void add(ChatClientResponse chunk) {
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
      String reason = generation.getMetadata().getFinishReason();
      text.append(piece);
      if (StringUtils.hasText(reason) || !piece.isEmpty()) {
        finished =
            !response.hasToolCalls()
                && ("stop".equalsIgnoreCase(reason)
                    || ToolExecutionResult.FINISH_REASON.equals(reason));
      }
    }

    void store(boolean evenPartial) {
      String answer = take(evenPartial);
      if (question != null && StringUtils.hasText(answer)) {
        memory.add(conversation, List.of(question, new AssistantMessage(answer)));
      }
    }

    /** The answer, at most once: a cancel can race with completion. */
    private synchronized String take(boolean evenPartial) {
      boolean wanted = !stored && ((finished && !gap) || (evenPartial && fromModel));
      stored = true;
      return wanted ? text.toString() : "";
    }
  }
}
