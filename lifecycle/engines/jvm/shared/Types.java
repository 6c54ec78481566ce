package harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Says what the jars declare, for claims about classes and methods. */
final class Types {
  private Types() {}

  static Map<String, Object> describe(JsonNode classesByKey) {
    var found = Json.map();
    for (var entry : classesByKey.properties()) {
      found.put(entry.getKey(), Json.list(entry.getValue(), name -> describe(name.asText())));
    }
    return found;
  }

  private static Map<String, Object> describe(String name) {
    try {
      Class<?> type = Class.forName(name, false, Types.class.getClassLoader());
      var methods = new TreeMap<String, Set<String>>();
      for (Method method : type.getMethods()) {
        if (!method.isSynthetic() && method.getDeclaringClass() != Object.class) {
          methods
              .computeIfAbsent(method.getName(), key -> new TreeSet<>())
              .add(method.getReturnType().getSimpleName());
        }
      }
      var above = new TreeSet<>(supertypes(type).map(Class::getSimpleName).toList());
      return Json.map("name", name, "supertypes", above, "methods", methods);
    } catch (ClassNotFoundException | LinkageError error) {
      throw new Harness.Refused(name + " cannot be loaded: " + error);
    }
  }

  private static Stream<Class<?>> supertypes(Class<?> type) {
    return Stream.concat(Stream.of(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .filter(Objects::nonNull)
        .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(parent)));
  }
}
