package example;

import dropins.FinishGuardAdvisor;
import dropins.SafeRetryAdvisor;
import dropins.TurnMemoryAdvisor;
import java.util.List;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.SafeGuardAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.core.Ordered;

/** A chat service with memory, a guard and one tool. It knows nothing of the lab that tests it. */
@SpringBootApplication
public class Application {

  public static void main(String[] args) {
    SpringApplication.run(Application.class, args);
  }

  @Bean
  @Profile("!remedies")
  ChatClient stock(ChatClient.Builder builder, ChatMemory memory) {
    return builder
        .defaultTools(new Weather())
        .defaultAdvisors(MessageChatMemoryAdvisor.builder(memory).build(), guard().build())
        .build();
  }

  @Bean
  @Profile("remedies")
  ChatClient remedied(ChatClient.Builder builder, ChatMemory memory) {
    return builder
        .defaultTools(new Weather())
        .defaultAdvisors(
            guard().order(Ordered.HIGHEST_PRECEDENCE).build(),
            new TurnMemoryAdvisor(memory),
            new SafeRetryAdvisor(3),
            new FinishGuardAdvisor())
        .build();
  }

  private static SafeGuardAdvisor.Builder guard() {
    return SafeGuardAdvisor.builder()
        .sensitiveWords(List.of("password"))
        .failureResponse("I cannot help with that.");
  }
}
