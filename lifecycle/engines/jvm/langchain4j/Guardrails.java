package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.guardrail.InputGuardrail;
import dev.langchain4j.guardrail.InputGuardrailResult;
import dev.langchain4j.guardrail.OutputGuardrail;
import dev.langchain4j.guardrail.OutputGuardrailResult;
import java.util.Objects;

/** The lab format's two guardrails. */
final class Guardrails {
  private static final String BLOCKED = "blocked";

  private Guardrails() {}

  record Input(Turn turn, JsonNode spec) implements InputGuardrail {
    @Override
    public InputGuardrailResult validate(UserMessage question) {
      if (!trips(turn, spec, question.singleText())) {
        return success();
      }
      return spec.hasNonNull("rewrite") ? successWith(text(spec, "rewrite")) : fatal(BLOCKED);
    }
  }

  record Output(Turn turn, JsonNode spec) implements OutputGuardrail {
    @Override
    public OutputGuardrailResult validate(AiMessage answer) {
      if (!trips(turn, spec, Objects.requireNonNullElse(answer.text(), ""))) {
        return success();
      }
      if (spec.hasNonNull("reprompt")) {
        return reprompt(BLOCKED, text(spec, "reprompt"));
      }
      return spec.get("retry").asBoolean() ? retry(BLOCKED) : fatal(BLOCKED);
    }
  }

  private static boolean trips(Turn turn, JsonNode spec, String text) {
    turn.mark(text(spec, "name") + ".check");
    return Json.list(spec.get("words"), JsonNode::asText).stream().anyMatch(text::contains);
  }
}
