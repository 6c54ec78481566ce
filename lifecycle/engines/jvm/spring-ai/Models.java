package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.deepseek.DeepSeekChatModel;
import org.springframework.ai.deepseek.DeepSeekChatOptions;
import org.springframework.ai.deepseek.api.DeepSeekApi;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.retry.RetryUtils;
import org.springframework.ai.retry.autoconfigure.SpringAiRetryAutoConfiguration;
import org.springframework.ai.retry.autoconfigure.SpringAiRetryProperties;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.retry.backoff.SleepingBackOffPolicy;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.web.client.ResponseErrorHandler;

/** Builds the real DeepSeekChatModel, and options. */
final class Models {
  private record Connection(DeepSeekApi api, RetryTemplate retry) {}

  // By retry settings. Building the HTTP clients takes longer than running a lab.
  private static final Map<JsonNode, Connection> CONNECTIONS = new HashMap<>();

  private Models() {}

  static DeepSeekChatModel build(Run run) {
    JsonNode spec = run.lab.get("model");
    String url = Json.text(run.plan, "provider");
    Connection connection = CONNECTIONS.computeIfAbsent(spec.get("retry"), r -> connect(url, r));
    var model =
        DeepSeekChatModel.builder()
            .deepSeekApi(connection.api())
            .retryTemplate(connection.retry())
            .observationRegistry(Observer.REGISTRY)
            .toolCallingManager(
                ToolCallingManager.builder().observationRegistry(Observer.REGISTRY).build());
    if (spec.hasNonNull("options")) {
      model.defaultOptions((DeepSeekChatOptions) options(spec.get("options")));
    }
    return model.build();
  }

  static ChatOptions options(JsonNode spec) {
    boolean portable = spec.path("portable").asBoolean();
    return set(portable ? ChatOptions.builder().build() : new DeepSeekChatOptions(), spec);
  }

  /** Writes the values that are given into these options, whatever their class. */
  static ChatOptions set(ChatOptions options, JsonNode values) {
    var fields = new DirectFieldAccessor(options);
    Views.OPTIONS.forEach(
        (key, field) -> {
          JsonNode value = values.path(key);
          if (values.hasNonNull(key)) {
            fields.setPropertyValue(field, value.isNumber() ? value.numberValue() : value.asText());
          }
        });
    return options;
  }

  private static Connection connect(String url, JsonNode settings) {
    RetryTemplate retry = RetryUtils.DEFAULT_RETRY_TEMPLATE;
    ResponseErrorHandler errors = RetryUtils.DEFAULT_RESPONSE_ERROR_HANDLER;
    if (!settings.isNull()) {
      var boot = new SpringAiRetryAutoConfiguration();
      retry = boot.retryTemplate(properties(settings));
      errors = boot.responseErrorHandler(properties(settings));
    }
    // The stock policy still works out each wait. Only its sleep is replaced.
    var policy = new DirectFieldAccessor(retry).getPropertyValue("backOffPolicy");
    retry.setBackOffPolicy(
        ((SleepingBackOffPolicy<?>) policy).withSleeper(millis -> Turn.current().waited(millis)));
    var api =
        DeepSeekApi.builder()
            .baseUrl(url)
            .apiKey("lab")
            .restClientBuilder(Http.restClient())
            .webClientBuilder(Http.webClient())
            .responseErrorHandler(errors);
    return new Connection(api.build(), retry);
  }

  private static SpringAiRetryProperties properties(JsonNode settings) {
    var properties = new SpringAiRetryProperties();
    properties.setMaxAttempts(settings.get("max_attempts").asInt());
    properties.setOnClientErrors(settings.get("on_client_errors").asBoolean());
    properties.setOnHttpCodes(Json.list(settings.get("on_http_codes"), JsonNode::asInt));
    properties.setExcludeOnHttpCodes(
        Json.list(settings.get("exclude_on_http_codes"), JsonNode::asInt));
    properties.getBackoff().setMultiplier(settings.get("multiplier").asInt());
    properties.getBackoff().setInitialInterval(duration(settings.get("initial_interval")));
    properties.getBackoff().setMaxInterval(duration(settings.get("max_interval")));
    return properties;
  }

  private static Duration duration(JsonNode seconds) {
    return Duration.ofMillis((long) Math.rint(seconds.asDouble() * 1000));
  }
}
