package harness;

import static harness.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeansException;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;

/** Stands in the chain for an advisor, with just the interfaces by which the chain sorts it. */
record Facade(Advisor advisor, JsonNode spec, boolean marked) implements InvocationHandler {
  static Advisor ofProbe(Advisor probe, JsonNode spec) {
    String only = text(spec, "only");
    return new Facade(probe, spec, false)
        .as(
            "stream".equals(only) ? null : CallAdvisor.class,
            "call".equals(only) ? null : StreamAdvisor.class,
            spec.get("priority").asBoolean() ? PriorityOrdered.class : null);
  }

  /** A user's class. It gets the events NAME.before and NAME.after, so labs can make it fail. */
  static Advisor ofOwn(JsonNode spec, ChatMemory memory) {
    Advisor own = create(text(spec, "class"), memory);
    var kinds =
        Stream.of(Advisor.class, CallAdvisor.class, StreamAdvisor.class, PriorityOrdered.class);
    return new Facade(own, spec, true)
        .as(kinds.filter(kind -> kind.isInstance(own)).toArray(Class<?>[]::new));
  }

  private static Advisor create(String name, ChatMemory memory) {
    try {
      Class<?> type = ClassUtils.forName(name, null);
      if (!Advisor.class.isAssignableFrom(type)) {
        throw new Harness.Refused(name + " is no CallAdvisor or StreamAdvisor");
      }
      var withMemory = ClassUtils.getConstructorIfAvailable(type, ChatMemory.class);
      return (Advisor)
          (withMemory == null
              ? BeanUtils.instantiateClass(type.getDeclaredConstructor())
              : BeanUtils.instantiateClass(withMemory, memory));
    } catch (ClassNotFoundException error) {
      throw new Harness.Refused(name + " is not on --classpath. Give its name with its package");
    } catch (NoSuchMethodException error) {
      throw new Harness.Refused(name + " needs a constructor that takes nothing, or a ChatMemory");
    } catch (LinkageError | BeansException error) {
      Throwable cause = error.getCause() == null ? error : error.getCause();
      throw new Harness.Refused(name + " cannot be created: " + cause);
    }
  }

  private Advisor as(Class<?>... kinds) {
    var given = Stream.of(kinds).filter(kind -> kind != null).toArray(Class<?>[]::new);
    return (Advisor) Proxy.newProxyInstance(Facade.class.getClassLoader(), given, this);
  }

  @Override
  public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "equals":
        return self == arguments[0];
      case "getOrder":
        return spec.hasNonNull("order") ? spec.get("order").asInt() : advisor.getOrder();
      case "adviseCall":
        mark("before");
        var response =
            ((CallAdvisor) advisor)
                .adviseCall((ChatClientRequest) arguments[0], chain(self, arguments[1]));
        mark("after");
        return response;
      case "adviseStream":
        return Flux.defer(
                () -> {
                  mark("before");
                  return ((StreamAdvisor) advisor)
                      .adviseStream((ChatClientRequest) arguments[0], chain(self, arguments[1]));
                })
            .doOnComplete(() -> mark("after"));
      default:
        return forward(advisor, method, arguments);
    }
  }

  private void mark(String step) {
    if (marked) {
      Turn.current().mark(text(spec, "name") + "." + step);
    }
  }

  /** The real chain, on which the advisor's {@code copy(this)} finds its facade. */
  private BaseAdvisorChain chain(Object self, Object real) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          boolean itself = method.getName().equals("copy") && arguments[0] == advisor;
          return forward(real, method, itself ? new Object[] {self} : arguments);
        };
    var kinds = new Class<?>[] {BaseAdvisorChain.class};
    return (BaseAdvisorChain) Proxy.newProxyInstance(Facade.class.getClassLoader(), kinds, handler);
  }

  private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException error) {
      throw error.getCause();
    }
  }
}
