package reflection;

import static support.Check.outcome;
import static support.Check.show;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.IntSupplier;

/** Annotations in each position, which the library parses through the VM's constant pool, and dynamic proxies. */
public class AnnotationsAndProxies {
  @Retention(RetentionPolicy.RUNTIME)
  @Inherited
  @interface Every {
    byte b() default -1;
    long j() default 1L << 40;
    float f() default 1.5f;
    double d() default -0.0;
    String text() default "é\0";
    Class<?> type() default int[].class;
    Thread.State state() default Thread.State.NEW;
    Tag[] tags() default {};
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Tag { int value(); }

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Use { String value(); }

  @interface Invisible {}

  @Every(text = "given", tags = {@Tag(1), @Tag(70000)})
  @Invisible
  static class Base {
    @Tag(2) List<@Use("argument") String> field;

    @Tag(3) @Use("result") Object method(int plain, @Tag(4) int tagged) { return null; }
  }

  static class Derived extends @Use("superclass") Base {}

  record Pair(@Tag(5) int first) {}

  public interface Service {
    long add(int a, double b);
    void fail();
    default String greet() { return "default " + add(1, 2); }
  }

  public static void main(String[] args) throws Exception {
    Every every = Derived.class.getAnnotation(Every.class);
    show("values", every.b(), every.j(), every.f(), every.d(), every.text(), every.type(), every.state(), every.tags());
    show("class", Base.class.getAnnotations().length, Derived.class.getAnnotatedSuperclass(),
        Every.class.getMethod("text").getDefaultValue());
    Field field = Base.class.getDeclaredField("field");
    show("field", field.getAnnotations(), field.getAnnotatedType());
    Method method = Base.class.getDeclaredMethod("method", int.class, int.class);
    show("method", method.getAnnotations(), method.getParameterAnnotations(), method.getAnnotatedReturnType());
    show("record component", (Object) Pair.class.getRecordComponents()[0].getAnnotations());

    Service service = (Service) Proxy.newProxyInstance(Service.class.getClassLoader(),
        new Class<?>[] {Service.class, IntSupplier.class}, (proxy, called, arguments) -> {
          if (called.isDefault()) return InvocationHandler.invokeDefault(proxy, called, arguments);
          show("called", called.getName(), arguments);
          return switch (called.getName()) {
            case "add" -> 3L;
            case "fail" -> throw new IOException("undeclared");
            default -> null;
          };
        });
    show("proxy", service.greet(), service.toString(), Proxy.isProxyClass(service.getClass()));
    outcome("checked exception", service::fail);
    outcome("null for a primitive", () -> ((IntSupplier) service).getAsInt());
  }
}
