package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.AdvisorChain;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;

/** The advisors that stand for an application's own, written as an application would write them. */
final class LabAdvisors {
  private LabAdvisors() {}

  abstract static class Named {
    final JsonNode spec;

    Named(JsonNode spec) {
      this.spec = spec;
    }

    public String getName() {
      return text(spec, "name");
    }

    public int getOrder() {
      return spec.get("order").asInt();
    }

    void mark(String step) {
      Turn.current().mark(getName() + "." + step);
    }
  }

  static class Probe extends Named implements BaseAdvisor {
    Probe(JsonNode spec) {
      super(spec);
    }

    @Override
    public ChatClientRequest before(ChatClientRequest request, AdvisorChain chain) {
      mark("before");
      return request;
    }

    @Override
    public ChatClientResponse after(ChatClientResponse response, AdvisorChain chain) {
      mark("after");
      return response;
    }
  }

  static final class CallerReader extends Probe {
    CallerReader(JsonNode spec) {
      super(spec);
    }

    @Override
    public ChatClientRequest before(ChatClientRequest request, AdvisorChain chain) {
      String caller = Objects.toString(Advisors.CALLER.get());
      return super.before(request, chain).mutate().context("thread_local", caller).build();
    }
  }

  static final class Edit extends Probe {
    Edit(JsonNode spec) {
      super(spec);
    }

    @Override
    public ChatClientRequest before(ChatClientRequest request, AdvisorChain chain) {
      Prompt prompt = super.before(request, chain).prompt().copy();
      if (spec.hasNonNull("append_user")) {
        String more = text(spec, "append_user");
        prompt = prompt.augmentUserMessage(u -> u.mutate().text(u.getText() + more).build());
      }
      if (spec.hasNonNull("append_system")) {
        String more = text(spec, "append_system");
        prompt = prompt.augmentSystemMessage(s -> s.mutate().text(s.getText() + more).build());
      }
      Models.set(prompt.getOptions(), spec.get("options"));
      return request.mutate().prompt(prompt).context(Json.strings(spec.get("context"))).build();
    }

    @Override
    public ChatClientResponse after(ChatClientResponse response, AdvisorChain chain) {
      var edited = super.after(response, chain).mutate();
      if (spec.hasNonNull("append_reply")) {
        ChatResponse chat = response.chatResponse();
        var generations = chat.getResults().stream().map(this::extended).toList();
        edited.chatResponse(new ChatResponse(generations, chat.getMetadata()));
      }
      return edited.context(Json.strings(spec.get("response_context"))).build();
    }

    private Generation extended(Generation generation) {
      AssistantMessage answer = generation.getOutput();
      String text = Objects.toString(answer.getText(), "") + text(spec, "append_reply");
      var longer = AssistantMessage.builder().content(text).toolCalls(answer.getToolCalls());
      return new Generation(longer.build(), generation.getMetadata());
    }
  }

  static final class Watcher extends Named implements CallAdvisor, StreamAdvisor {
    Watcher(JsonNode spec) {
      super(spec);
    }

    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
      return chain.nextCall(seen(request));
    }

    @Override
    public Flux<ChatClientResponse> adviseStream(
        ChatClientRequest request, StreamAdvisorChain chain) {
      return Flux.defer(() -> chain.nextStream(seen(request)));
    }

    private ChatClientRequest seen(ChatClientRequest request) {
      Turn.current().site("Mark", List.of(getName() + ".before"), "seen", Views.request(request));
      return request;
    }
  }

  static final class ShortCircuit extends Named implements CallAdvisor, StreamAdvisor {
    ShortCircuit(JsonNode spec) {
      super(spec);
    }

    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
      mark("before");
      var answer = new Generation(new AssistantMessage(text(spec, "reply")));
      return ChatClientResponse.builder()
          .chatResponse(new ChatResponse(List.of(answer)))
          .context(spec.get("keep_context").asBoolean() ? request.context() : Map.of())
          .build();
    }

    @Override
    public Flux<ChatClientResponse> adviseStream(
        ChatClientRequest request, StreamAdvisorChain chain) {
      return Flux.defer(() -> Flux.just(adviseCall(request, null)));
    }
  }

  static final class Retry extends Named implements CallAdvisor, StreamAdvisor {
    Retry(JsonNode spec) {
      super(spec);
    }

    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
      for (int left = spec.get("attempts").asInt() - 1; ; left--) {
        try {
          return (attempt() ? chain.copy(this) : chain).nextCall(request);
        } catch (RuntimeException error) {
          if (left == 0) {
            throw error;
          }
        }
      }
    }

    @Override
    public Flux<ChatClientResponse> adviseStream(
        ChatClientRequest request, StreamAdvisorChain chain) {
      return Flux.defer(() -> (attempt() ? chain.copy(this) : chain).nextStream(request))
          .retry(spec.get("attempts").asInt() - 1);
    }

    /** Returns whether the attempt runs on a copy of the chain. */
    private boolean attempt() {
      mark("attempt");
      return spec.get("copy_chain").asBoolean();
    }
  }
}
