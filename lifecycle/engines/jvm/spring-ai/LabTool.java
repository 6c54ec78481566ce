package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;
import org.springframework.ai.tool.method.MethodToolCallback;
import org.springframework.ai.util.json.schema.JsonSchemaGenerator;
import org.springframework.util.ReflectionUtils;

/** A real method tool. It is wrapped only because a ToolContext parameter may not be empty. */
final class LabTool implements ToolCallback {
  private static final Method RUN = ReflectionUtils.findMethod(LabTool.class, "run", String.class);
  private static final String SCHEMA = JsonSchemaGenerator.generateForMethodInput(RUN);

  private final JsonNode spec;
  private final ToolCallback method;
  private Map<String, Object> context;

  private LabTool(String name, JsonNode spec) {
    this.spec = spec;
    var definition = ToolDefinition.builder().name(name).description(name).inputSchema(SCHEMA);
    var metadata = ToolMetadata.builder().returnDirect(spec.get("return_direct").asBoolean());
    method = new MethodToolCallback(definition.build(), metadata.build(), RUN, this, null);
  }

  static List<ToolCallback> of(Run run, JsonNode side) {
    JsonNode tools = run.lab.get("tools");
    return Json.list(side.get("tools"), n -> new LabTool(n.asText(), tools.get(n.asText())));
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
    return method.call(arguments, given);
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
