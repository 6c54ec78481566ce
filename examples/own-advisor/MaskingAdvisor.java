package example;

import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.AdvisorChain;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisor;
import org.springframework.ai.chat.messages.UserMessage;

/** Hides phone numbers in the question, so that the provider never sees them. Or does it? */
public class MaskingAdvisor implements BaseAdvisor {
  @Override
  public ChatClientRequest before(ChatClientRequest request, AdvisorChain chain) {
    var prompt = request.prompt().augmentUserMessage(MaskingAdvisor::masked);
    return request.mutate().prompt(prompt).build();
  }

  private static UserMessage masked(UserMessage question) {
    return question.mutate().text(question.getText().replaceAll("\\d{7,}", "***")).build();
  }

  @Override
  public ChatClientResponse after(ChatClientResponse response, AdvisorChain chain) {
    return response;
  }

  @Override
  public int getOrder() {
    return 0;
  }
}
