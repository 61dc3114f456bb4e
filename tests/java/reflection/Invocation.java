package reflection;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Calling, constructing and accessing by reflection, with conversions and each way to get it wrong. */
public class Invocation {
  static class Target {
    static long counter = 5;
    private final char letter;
    Object reference;

    Target(char letter) {
      if (letter == '!') throw new IllegalStateException("refused");
      this.letter = letter;
    }

    String mix(byte b, long j, float f, double d, Object o, boolean z) {
      System.gc();
      return letter + " " + b + " " + j + " " + f + " " + d + " " + o + " " + z;
    }

    @Override public String toString() { return "target " + letter; }
  }

  static void calls(Target target) throws Exception {
    Method mix = Target.class.getDeclaredMethod("mix", byte.class, long.class, float.class, double.class, Object.class,
        boolean.class);
    attempt("exact", () -> mix.invoke(target, (byte) -1, 1L << 40, 1.5f, 2.5, target, true));
    attempt("widened", () -> mix.invoke(target, (byte) 1, 'a', 3L, 0.1f, null, false));
    outcome("narrowed", () -> mix.invoke(target, 1, 2L, 3f, 4d, null, false));
    outcome("null primitive", () -> mix.invoke(target, null, 2L, 3f, 4d, null, false));
    outcome("too few", () -> mix.invoke(target));
    Method text = Object.class.getMethod("toString");
    attempt("virtual", () -> text.invoke(target));
    outcome("null receiver", () -> text.invoke(null));
    Method length = CharSequence.class.getMethod("length");
    outcome("wrong receiver", () -> length.invoke(target));
    outcome("throwing", () -> Integer.class.getMethod("parseInt", String.class).invoke(null, "x"));
    for (String name : new String[] {"byteValue", "shortValue", "longValue", "floatValue", "doubleValue"}) {
      Object result = Number.class.getMethod(name).invoke(-40000);
      show(name, result, result.getClass());
    }
    int total = 0;
    for (int i = 0; i < 40; i++) total += (Integer) length.invoke("abc"); // The library generates an accessor midway.
    show("repeated", total);
    show("caller-sensitive", MethodHandles.class.getMethod("lookup").invoke(null));
  }

  static void fields(Target target) throws Exception {
    Field letter = Target.class.getDeclaredField("letter");
    show("get", letter.get(target), letter.getDouble(target));
    attempt("narrowing get", () -> letter.getByte(target));
    attempt("final", () -> letter.set(target, 'z'));
    letter.setAccessible(true);
    letter.set(target, 'z');
    Target.class.getDeclaredField("counter").setInt(null, -9);
    Target.class.getDeclaredField("reference").set(target, new int[] {1});
    show("set", target, Target.counter, target.reference);
    outcome("private elsewhere", () -> String.class.getDeclaredField("value").get(""));
    outcome("closed module", () -> String.class.getDeclaredField("value").setAccessible(true));
  }

  static void arrays() {
    Object longs = Array.newInstance(long.class, 2);
    Array.setChar(longs, 0, 'a');
    Array.set(longs, 1, -3);
    show("arrays", longs, Array.getLength(longs), Array.getFloat(longs, 1), Array.get(longs, 0),
        Array.newInstance(String[].class, 1, 2).getClass());
    outcome("narrowing", () -> Array.getInt(longs, 0));
    outcome("bounds", () -> Array.get(longs, 2));
    outcome("element type", () -> Array.set(new String[1], 0, 1));
    outcome("not an array", () -> Array.getLength(""));
    outcome("void", () -> Array.newInstance(void.class, 1));
    outcome("256 dimensions", () -> Array.newInstance(int.class, new int[256]));
  }

  public static void main(String[] args) throws Exception {
    Constructor<Target> constructor = Target.class.getDeclaredConstructor(char.class);
    outcome("throwing constructor", () -> constructor.newInstance('!'));
    outcome("abstract", () -> Number.class.getConstructor().newInstance());
    Target target = constructor.newInstance('t');
    calls(target);
    fields(target);
    arrays();
  }
}
