package bytecode;

import static support.Check.show;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;

/** Loads and stores of every type, field layout across a hierarchy, array creation, copying and type tests. */
public class FieldsAndArrays {
  static class Base {
    byte b = -128;
    long j = Long.MIN_VALUE;
    Object first = new StringBuilder("first");
    volatile short s = -32768;
    int hidden = 1;
  }

  static class Derived extends Base implements Cloneable {
    boolean z = true;
    volatile double d = -0.0;
    char c = 0xFFFF;
    volatile Object second = new StringBuilder("second");
    float f = 1.5f;
    int hidden = 2;

    Derived copy() throws CloneNotSupportedException {
      return (Derived) clone();
    }

    void print(String label) {
      show(label, b, j, first, s, z, d, (int) c, second, f, hidden, super.hidden);
    }
  }

  static byte staticByte;
  static char staticChar;
  static volatile short staticShort;
  static volatile long staticLong;
  static double staticDouble;
  static float staticFloat;

  static void fields() throws CloneNotSupportedException {
    Derived original = new Derived();
    Derived copy = original.copy();
    show("updates", copy.b--, copy.j--, copy.s--, (int) copy.c++, copy.z ^= true, copy.d += 1, copy.f *= 3);
    System.gc();
    original.print("original");
    copy.print("copy");
    show("statics", --staticByte, (int) --staticChar, --staticShort, --staticLong, --staticDouble, --staticFloat);
  }

  static void arrays() {
    byte[] bytes = {0, 127, 0};
    char[] chars = {0, 0xFFFF, 1};
    short[] shorts = {0, 32767, 0};
    long[] longs = {0, Long.MAX_VALUE, 0};
    double[] doubles = {0, 1.5, 0};
    float[] floats = {0, 1.5f, 0};
    boolean[] booleans = new boolean[3];
    show("elements", ++bytes[1], (int) chars[1]++, ++shorts[1], longs[1]++, doubles[1]--, floats[1]--,
        booleans[1] = true);
    show("clones", bytes.clone(), (int) chars.clone()[1], shorts.clone(), longs.clone(), doubles.clone(),
        floats.clone(), booleans.clone(), new String[0].clone().getClass());
    show("dimensions", new int[2][1][2], new String[2][0][5], new long[1][2][], new byte[0][3]);

    // Long enough to be copied in several chunks, in both directions of overlap.
    int[] numbers = new int[300_000];
    Object[] references = new Object[numbers.length];
    for (int i = 0; i < numbers.length; i += 97) references[i] = numbers[i] = i;
    for (Object array : new Object[] {numbers, references}) {
      System.arraycopy(array, 0, array, 5, 290_000);
      System.arraycopy(array, 11, array, 2, 280_000);
    }
    show("overlap", Arrays.hashCode(numbers.clone()), Arrays.hashCode(references.clone()));
  }

  static void typeTests() {
    for (Object o : new Object[] {null, "", 1, new Derived(), new int[0], new int[0][], new String[0], new Object[0],
             new Integer[0][], new Runnable[0], new ArrayList<?>[0]}) {
      show(o == null ? "null" : o.getClass().getName(), o instanceof Base, o instanceof Cloneable,
          o instanceof Serializable, o instanceof int[], o instanceof long[], o instanceof Object[],
          o instanceof Object[][], o instanceof Cloneable[], o instanceof Comparable<?>[], o instanceof Number[][],
          o instanceof Iterable<?>[]);
    }
  }

  public static void main(String[] args) throws Exception {
    fields();
    arrays();
    typeTests();
  }
}
