package support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;

/** Defines assembled classes when they are first asked for. */
public class Loader extends ClassLoader {
  private final Map<String, byte[]> files;

  public Loader(String source) {
    this(getSystemClassLoader(), source);
  }

  public Loader(ClassLoader parent, String source) {
    super(parent);
    files = Assembler.assemble(source);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!files.containsKey(name)) throw new ClassNotFoundException(name);
    return define(name, files.get(name));
  }

  public Class<?> define(String name, byte[] file) {
    return defineClass(name, file, 0, file.length);
  }

  /** Calls the public static method {@code Class.method} and lets its exception through unwrapped. */
  public Object call(String target, Object... arguments) throws Throwable {
    int dot = target.lastIndexOf('.');
    for (Method method : loadClass(target.substring(0, dot)).getDeclaredMethods()) {
      if (!method.getName().equals(target.substring(dot + 1))) continue;
      try {
        return method.invoke(null, arguments);
      } catch (InvocationTargetException wrapper) {
        throw wrapper.getCause();
      }
    }
    throw new IllegalArgumentException("the test has no method " + target);
  }

  /** Prints the outcome of each call. It is made twice, because the first execution of an instruction links it. */
  public void report(String... targets) {
    for (String target : targets) {
      Check.outcome(target, () -> call(target));
      Check.outcome(target + " again", () -> call(target));
    }
  }
}
