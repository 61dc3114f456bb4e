// options: --add-opens java.base/java.lang=ALL-UNNAMED --add-opens java.base/jdk.internal.reflect=ALL-UNNAMED
package reflection;

import static support.Check.show;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Every accessor of the library's internal ConstantPool, on every entry of one class. */
public class ConstantPools {
  static class Sample {
    Object field;

    Object[] constants(Runnable task) {
      task.run();
      return new Object[] {field, 100_000, 1L << 40, 2.5f, 3.5, "text"};
    }
  }

  public static void main(String[] args) throws Exception {
    Method getter = Class.class.getDeclaredMethod("getConstantPool");
    getter.setAccessible(true);
    show("of an array", getter.invoke(int[].class));
    // HotSpot crashes on a string in the pool of a class that is not linked.
    Object pool = getter.invoke(new Sample().getClass());
    int size = (int) pool.getClass().getMethod("getSize").invoke(pool);
    for (String name : new String[] {"TagAt", "ClassAt", "ClassAtIfLoaded", "MethodAt", "MethodAtIfLoaded", "FieldAt",
        "FieldAtIfLoaded", "MemberRefInfoAt", "NameAndTypeRefInfoAt", "ClassRefIndexAt", "NameAndTypeRefIndexAt",
        "IntAt", "LongAt", "FloatAt", "DoubleAt", "StringAt", "UTF8At"}) {
      Method accessor = pool.getClass().getMethod("get" + name, int.class);
      for (int index = 0; index <= size; index++) {
        try {
          show(name + " " + index, accessor.invoke(pool, index));
        } catch (InvocationTargetException wrapper) {
          if (index <= 1 || index == size) show(name + " " + index, wrapper.getCause());
        }
      }
    }
  }
}
