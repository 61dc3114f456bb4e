package jit;

import java.io.Serializable;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.stream.LongStream;
import support.Check;
import support.Hot;

/** Type tests, and what the compiler makes of the methods of Object, Class and Thread, on every shape of type. */
public class ClassIntrinsics {
  interface Marker {}
  static class A implements Marker {}
  static class B extends A {}
  static class C extends B {}
  static class D extends C {}
  static class E extends D {}
  static class F extends E {}
  static class G extends F {}
  /** Too deep for the display. */
  static class H extends G {}
  static class I extends H {}

  static final Object[] OBJECTS = {null, new Object(), "text", 5, new A(), new G(), new H(), new I(), new int[0],
      new int[0][], new Object[1], new String[1], new Marker[1], new H[1], new I[1][0], new Cloneable[1]};
  static final Class<?>[] CLASSES = {Object.class, String.class, Marker.class, Serializable.class, A.class, G.class,
      H.class, I.class, int.class, void.class, int[].class, Object[].class, Marker[].class, H[].class, A[][].class,
      Cloneable[].class};
  static final long[] INDICES = LongStream.range(0, 16).toArray();

  static final class Holder {
    Object held;
  }

  static long bits(boolean... truths) {
    long bits = 0;
    for (boolean truth : truths) bits = bits * 2 + (truth ? 1 : 0);
    return bits;
  }

  static void sweep(String label, Hot.Function function) {
    Hot.sweep(label, INDICES, INDICES, function);
  }

  static long describe(Class<?> type) {
    return bits(type.isArray(), type.isPrimitive(), type.isInterface(), type.getComponentType() == int.class,
        type.getComponentType() == null, type.isAssignableFrom(H[].class), Object.class.isAssignableFrom(type));
  }

  /** Only the holder, which need not be allocated, leads to the object. */
  static boolean staysReachable(Check.Action action) throws Throwable {
    Holder holder = new Holder();
    holder.held = new Object();
    WeakReference<Object> weak = new WeakReference<>(holder.held);
    action.run();
    boolean isThere = weak.get() != null;
    Reference.reachabilityFence(holder);
    return isThere;
  }

  public static void main(String[] args) throws Throwable {
    sweep("isInstance", (a, b) -> bits(CLASSES[(int) a].isInstance(OBJECTS[(int) b]), CLASSES[(int) a].isArray()));
    sweep("constant classes", (a, b) -> {
      Object object = OBJECTS[(int) b];
      return bits(object instanceof Marker, object instanceof H, object instanceof G, object instanceof Object[],
          object instanceof Marker[], object instanceof A[][], object instanceof Cloneable[],
          object instanceof Serializable, int.class.isInstance(object), Object.class.isInstance(object),
          int[].class.isInstance(object));
    });
    sweep("queries", (a, b) -> describe(CLASSES[(int) a]));
    sweep("constant queries",
        (a, b)
            -> bits(int.class.isPrimitive(), int[].class.isPrimitive(), void.class.isArray(),
                Marker.class.isInterface(), Marker[].class.isInterface(), int[].class.getComponentType() == int.class,
                A.class.getComponentType() == null, Object.class.isAssignableFrom(int.class),
                int.class.isAssignableFrom(int.class), Marker[].class.isAssignableFrom(H[].class),
                H.class.isAssignableFrom(G.class), Object.class.isAssignableFrom(Marker.class)));
    sweep("getClass", (a, b) -> {
      Class<?> type = OBJECTS[1 + (int) a % 15].getClass();
      return bits(
          type == CLASSES[(int) b], type == OBJECTS[1 + (int) b % 15].getClass(), type == H.class, type.isArray());
    });
    sweep("array stores", (a, b) -> {
      if (!(OBJECTS[(int) a] instanceof Object[] array) || array.length == 0) return -1;
      array[0] = OBJECTS[(int) b];
      return 1;
    });
    sweep("newInstance", (a, b) -> ((H[]) Array.newInstance(H.class, (int) (a + b) - 1)).length
        + Array.newInstance(long.class, (int) a).getClass().getName().hashCode());
    sweep("hashes", (a, b) -> {
      Object fresh = new A();
      Object old = OBJECTS[4 + (int) a % 12];
      return bits(fresh.hashCode() == System.identityHashCode(fresh), old.hashCode() == System.identityHashCode(old),
          System.identityHashCode(OBJECTS[(int) b]) == 0);
    });

    Check.inParallel(3, index -> {
      String name = "parallel-" + index;
      Hot.repeat(i -> {
        if (i % 1000 == 0) Thread.yield();
        if (!Thread.currentThread().getName().equals(name)) throw new AssertionError();
      });
    });

    Hot.repeat(i -> staysReachable(Hot.idle(i)));
    Check.show("reachabilityFence", staysReachable(System::gc));
  }
}
