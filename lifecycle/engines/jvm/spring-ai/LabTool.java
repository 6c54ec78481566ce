package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.execution.ToolExecutionException;
import org.springframework.ai.tool.metadata.ToolMetadata;
import org.springframework.ai.tool.method.MethodToolCallback;
import org.springframework.ai.util.json.schema.JsonSchemaGenerator;
import org.springframework.util.ReflectionUtils;

/** A real method tool. It is wrapped only because a ToolContext parameter may not be empty. */
final class LabTool implements ToolCallback {
  private record Signature(Method method, String schema) {
    static Signature taking(Class<?> input) {
      Method method = ReflectionUtils.findMethod(LabTool.class, "run", input);
      return new Signature(method, JsonSchemaGenerator.generateForMethodInput(method));
    }
  }

  private static final Map<String, Signature> SIGNATURES =
      Map.of("string", Signature.taking(String.class), "int", Signature.taking(int.class));

  private final JsonNode spec;
  private final ToolCallback method;
  private Map<String, Object> context;

  private LabTool(String name, JsonNode spec) {
    this.spec = spec;
    Signature run = SIGNATURES.get(Json.text(spec, "input"));
    var definition =
        ToolDefinition.builder().name(name).description(name).inputSchema(run.schema());
    var metadata = ToolMetadata.builder().returnDirect(spec.get("return_direct").asBoolean());
    method = new MethodToolCallback(definition.build(), metadata.build(), run.method(), this, null);
  }

  static List<ToolCallback> of(Run run, JsonNode side) {
    JsonNode tools = run.lab.get("tools");
    return Json.list(side.get("tools"), n -> new LabTool(n.asText(), tools.get(n.asText())));
  }

  String run(int input) throws IOException {
    return run(String.valueOf(input));
  }

  String run(String input) throws IOException {
    var names = List.of("tool." + getToolDefinition().name());
    var site = Turn.current().site("ToolRan", names, "input", input, "context", context);
    if (spec.hasNonNull("throws")) {
      site.put("failed", true);
      if (Json.text(spec, "throws").equals("checked")) {
        throw new IOException("tool failed");
      }
      throw new IllegalStateException("tool failed");
    }
    return Json.text(spec, "result");
  }

  @Override
  public String call(String arguments, ToolContext given) {
    context = Json.stringified(given == null ? Map.of() : given.getContext());
    context.remove(ToolContext.TOOL_CALL_HISTORY);
    try {
      return method.call(arguments, given);
    } catch (ToolExecutionException error) {
      Wording.addBadNumber(Turn.current().run, error);
      throw error;
    }
  }

  @Override
  public String call(String arguments) {
    return call(arguments, null);
  }

  @Override
  public ToolDefinition getToolDefinition() {
    return method.getToolDefinition();
  }

  @Override
  public ToolMetadata getToolMetadata() {
    return method.getToolMetadata();
  }
}
