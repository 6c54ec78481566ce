package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads the plan that Python sends, and builds the values that go back. */
public final class Json {
  private Json() {}

  /** A mutable map from keys and values in turn. Unlike {@code Map.of}, it takes null. */
  public static Map<String, Object> map(Object... pairs) {
    var map = new LinkedHashMap<String, Object>();
    for (int at = 0; at < pairs.length; at += 2) {
      map.put((String) pairs[at], pairs[at + 1]);
    }
    return map;
  }

  public static <T> List<T> list(JsonNode array, Function<JsonNode, T> read) {
    var list = new ArrayList<T>();
    array.forEach(item -> list.add(read.apply(item)));
    return list;
  }

  public static Map<String, Object> strings(JsonNode object) {
    var map = map();
    object.properties().forEach(entry -> map.put(entry.getKey(), entry.getValue().asText()));
    return map;
  }

  public static Map<String, Object> stringified(Map<String, ?> values) {
    var map = map();
    values.forEach((key, value) -> map.put(key, String.valueOf(value)));
    return map;
  }

  /** The text under this key, or null. */
  public static String text(JsonNode object, String key) {
    return object.path(key).textValue();
  }

  /** An exception and its causes, as {@code Failure} values. */
  public static List<Object> failures(Throwable error) {
    var chain = new ArrayList<Object>();
    for (var link = error; link != null && chain.size() < 1000; link = link.getCause()) {
      String name = link.getClass().getName();
      String message = link.getMessage() == null ? "" : link.getMessage();
      chain.add(map("type", name.substring(name.lastIndexOf('.') + 1), "message", message));
    }
    return chain;
  }
}
