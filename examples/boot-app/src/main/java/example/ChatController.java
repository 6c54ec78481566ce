package example;

import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

@RestController
class ChatController {

  record Question(String message, String conversationId) {}

  record Answer(String answer) {}

  private final ChatClient client;

  ChatController(ChatClient client) {
    this.client = client;
  }

  @PostMapping("/chat")
  Answer call(@RequestBody Question question) {
    return new Answer(prompt(question).call().content());
  }

  @PostMapping(path = "/chat/stream", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
  Flux<String> stream(@RequestBody Question question) {
    return prompt(question).stream().content();
  }

  private ChatClient.ChatClientRequestSpec prompt(Question question) {
    ChatClient.ChatClientRequestSpec prompt = client.prompt().user(question.message());
    String id = question.conversationId();
    return id == null ? prompt : prompt.advisors(a -> a.param(ChatMemory.CONVERSATION_ID, id));
  }
}
