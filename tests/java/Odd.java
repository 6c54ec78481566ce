package odd;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.core.PriorityOrdered;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Advisors that a user might bring, for test_jvm_advisors.py and test_jvm_process.py. */
public abstract class Odd implements CallAdvisor {
  @Override
  public String getName() {
    return getClass().getSimpleName();
  }

  @Override
  public int getOrder() {
    return 5;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    act();
    return chain.nextCall(request);
  }

  void act() {}

  public static class Exits extends Odd {
    @Override
    void act() {
      System.err.println("last words");
      System.exit(7);
    }
  }

  public static class Unlinked extends Odd implements StreamAdvisor {
    @Override
    public Flux<ChatClientResponse> adviseStream(
        ChatClientRequest request, StreamAdvisorChain chain) {
      Flux<ChatClientResponse> broken =
          Flux.defer(
              () -> {
                throw new NoClassDefFoundError("com/acme/Util");
              });
      return broken.subscribeOn(Schedulers.boundedElastic());
    }
  }

  public static class Hangs extends Odd {
    @Override
    void act() {
      while (true) {
        LockSupport.park();
      }
    }
  }

  public static class Prints extends Odd {
    @Override
    void act() {
      System.out.println("{\"aborted\": \"not the protocol\"}");
    }
  }

  public static class First extends Odd implements PriorityOrdered {}

  public static class NeedsMore extends Odd {
    public NeedsMore(int limit) {}
  }

  public static class Forgets extends Odd {
    private final ChatMemory memory;

    public Forgets(ChatMemory memory) {
      this.memory = memory;
    }

    @Override
    void act() {
      memory.clear(ChatMemory.DEFAULT_CONVERSATION_ID);
    }
  }

  public static class Twice extends Odd {
    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
      chain.copy(this).nextCall(request);
      return chain.copy(this).nextCall(request);
    }
  }

  public static class Impatient extends Odd implements StreamAdvisor {
    @Override
    public Flux<ChatClientResponse> adviseStream(
        ChatClientRequest request, StreamAdvisorChain chain) {
      return chain.nextStream(request).timeout(Duration.ofSeconds(2));
    }
  }
}
