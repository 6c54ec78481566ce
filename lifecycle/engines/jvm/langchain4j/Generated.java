package harness;

import static harness.Json.text;
import static net.bytebuddy.description.annotation.AnnotationDescription.Builder.ofType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.agent.tool.ReturnBehavior;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.SystemMessage;
import dev.langchain4j.service.TokenStream;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.V;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.matcher.ElementMatchers;

/** The annotated types that a user would write. Annotations are constants, so we generate them. */
public final class Generated {
  public record Person(String name, int age) {}

  public enum Sentiment {
    POSITIVE,
    NEUTRAL,
    NEGATIVE
  }

  private static final Map<String, TypeDefinition> RETURNS =
      Map.of(
          "string", TypeDescription.ForLoadedType.of(String.class),
          "stream", TypeDescription.ForLoadedType.of(TokenStream.class),
          "boolean", TypeDescription.ForLoadedType.of(Boolean.class),
          "int", TypeDescription.ForLoadedType.of(Integer.class),
          "enum", TypeDescription.ForLoadedType.of(Sentiment.class),
          "person", TypeDescription.ForLoadedType.of(Person.class),
          "list",
              TypeDescription.Generic.Builder.parameterizedType(List.class, String.class).build());
  private static final Map<Object, Class<?>> CLASSES = new ConcurrentHashMap<>();

  private Generated() {}

  /** The one method of an interface. Its parameters have no names, as without -parameters. */
  static Method method(JsonNode spec) {
    return CLASSES.computeIfAbsent(spec, key -> service(spec)).getMethods()[0];
  }

  private static Class<?> service(JsonNode spec) {
    var annotations = new ArrayList<AnnotationDescription>();
    if (spec.hasNonNull("system")) {
      annotations.add(
          ofType(SystemMessage.class).defineArray("value", text(spec, "system")).build());
    }
    if (spec.hasNonNull("user")) {
      annotations.add(ofType(UserMessage.class).defineArray("value", text(spec, "user")).build());
    }
    JsonNode parameters = spec.get("parameters");
    var method =
        new ByteBuddy()
            .makeInterface()
            .name("lab.Assistant")
            .defineMethod("chat", RETURNS.get(text(spec, "returns")), Modifier.PUBLIC)
            .withParameters(Collections.nCopies(parameters.size(), String.class))
            .withoutCode()
            .annotateMethod(annotations);
    for (int at = 0; at < parameters.size(); at++) {
      method = method.annotateParameter(at, annotationsOf(parameters.get(at)));
    }
    try {
      return loaded(method);
    } catch (IllegalArgumentException | ClassFormatError error) {
      throw new Harness.Refused("no Java interface can hold this method: " + error.getMessage());
    }
  }

  private static List<AnnotationDescription> annotationsOf(JsonNode parameter) {
    return switch (parameter.get("annotation").asText()) {
      case "V" -> List.of(ofType(V.class).define("value", text(parameter, "name")).build());
      case "MemoryId" -> List.of(ofType(MemoryId.class).build());
      case "UserMessage" -> List.of(ofType(UserMessage.class).build());
      default -> List.of();
    };
  }

  /** An object with one @Tool method, whose parameter is named as it is with -parameters. */
  static Object tool(Turn turn, String name, JsonNode spec) {
    Class<?> input = text(spec, "input").equals("int") ? int.class : String.class;
    var behavior =
        spec.get("return_direct").asBoolean() ? ReturnBehavior.IMMEDIATE : ReturnBehavior.TO_LLM;
    Class<?> type =
        CLASSES.computeIfAbsent(
            List.of(name, input, behavior), key -> toolClass(name, input, behavior));
    try {
      return type.getConstructors()[0].newInstance(turn, name, spec);
    } catch (ReflectiveOperationException error) {
      throw new AssertionError(error);
    }
  }

  private static Class<?> toolClass(String name, Class<?> input, ReturnBehavior behavior) {
    var tool = ofType(Tool.class).define("name", name).define("returnBehavior", behavior);
    return loaded(
        new ByteBuddy()
            .subclass(ToolBody.class)
            .name("lab.Tools")
            .defineMethod("call", String.class, Modifier.PUBLIC)
            .withParameter(input, "input")
            .intercept(MethodCall.invoke(ElementMatchers.named("run")).withAllArguments())
            .annotateMethod(tool.build()));
  }

  private static Class<?> loaded(DynamicType.Builder<?> type) {
    return type.make().load(Generated.class.getClassLoader()).getLoaded();
  }

  /** What every generated tool does. */
  public static class ToolBody {
    private final Turn turn;
    private final String name;
    private final JsonNode spec;

    public ToolBody(Turn turn, String name, JsonNode spec) {
      this.turn = turn;
      this.name = name;
      this.spec = spec;
    }

    public String run(Object input) throws IOException {
      var site =
          turn.site("ToolRan", List.of("tool." + name), "input", Objects.toString(input, null));
      if (!spec.hasNonNull("throws")) {
        return text(spec, "result");
      }
      site.put("failed", true);
      if (text(spec, "throws").equals("checked")) {
        throw new IOException("tool failed");
      }
      throw new IllegalStateException("tool failed");
    }
  }
}
