package reflection;

import static support.Check.attempt;
import static support.Check.outcome;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.InvocationTargetException;

/** Every conversion and every error of java.lang.reflect.Array. */
public class ArrayAccess {
  static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class,
      float.class, double.class, Number.class};
  static final Object[] VALUES = {true, (byte) -2, '\uff01', (short) -4, -5, (1L << 40) + 1, -7.5f, 8.25, "text", null};

  static Object call(Method method, Object... arguments) throws Throwable {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    }
  }

  public static void main(String[] args) throws Exception {
    for (Class<?> type : TYPES) {
      Object array = Array.newInstance(type, 2);
      for (Object value : VALUES) {
        attempt(type + " = " + (value == null ? null : value.getClass()), () -> {
          Array.set(array, 1, value);
          return Array.get(array, 1);
        });
      }
      for (int i = 0; TYPES[i].isPrimitive(); i++) {
        String name = Character.toUpperCase(TYPES[i].getName().charAt(0)) + TYPES[i].getName().substring(1);
        Method getter = Array.class.getMethod("get" + name, Object.class, int.class);
        Method setter = Array.class.getMethod("set" + name, Object.class, int.class, TYPES[i]);
        Object value = VALUES[i];
        attempt(type + " get" + name, () -> call(getter, array, 1));
        attempt(type + " set" + name, () -> new Object[] {call(setter, array, 0, value), array});
      }
      attempt(type + " below", () -> Array.get(array, -1));
      attempt(type + " above", () -> Array.set(array, 2, "text"));
    }
    attempt("null array", () -> Array.getLength(null));
    attempt("not an array", () -> Array.getInt("", 0));
    attempt("null type", () -> Array.newInstance(null, 1));
    attempt("null lengths", () -> Array.newInstance(int.class, null));
    attempt("negative", () -> Array.newInstance(void.class, -1));
    attempt("negative after empty", () -> Array.newInstance(int.class, 0, -3));
    outcome("no lengths", () -> Array.newInstance(int.class));
    outcome("void", () -> Array.newInstance(void.class, 1, 1));
    attempt("partly filled", () -> Array.newInstance(long[].class, 2, 1));
    Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
    outcome("too deep", () -> Array.newInstance(deepest, 1));
  }
}
