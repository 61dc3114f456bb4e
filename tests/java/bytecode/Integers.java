package bytecode;

import static support.Check.show;

/** Every int and long instruction, over each pair of edge values. */
public class Integers {
  static final int[] INTS = {0, 1, -1, 2, -7, 31, 32, 33, 64, 0x8000, Integer.MAX_VALUE, Integer.MIN_VALUE};
  static final long[] LONGS = {0, 1, -1, -7, 63, 64, 65, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

  static int bits(boolean... conditions) {
    int bits = 0;
    for (boolean condition : conditions) bits = bits * 2 + (condition ? 1 : 0);
    return bits;
  }

  public static void main(String[] args) {
    for (int a : INTS) {
      show("int " + a, -a, ~a, bits(a == 0, a != 0, a < 0, a <= 0, a > 0, a >= 0));
      for (int b : INTS) {
        show(a + " with " + b, new int[] {a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b},
            b == 0 ? null : new int[] {a / b, a % b}, bits(a == b, a != b, a < b, a <= b, a > b, a >= b));
      }
      int step = a;
      show("increments", step++, ++step, step += 127, step -= 128, step += 128, step += 32767, step -= 32768);
    }
    for (long a : LONGS) {
      show("long " + a, -a, ~a);
      for (long b : LONGS) {
        show(a + " with " + b, new long[] {a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b},
            b == 0 ? null : new long[] {a / b, a % b}, bits(a == b, a < b, a > b));
      }
    }
    show("constants", -1, 0, 1, 2, 3, 4, 5, 6, -128, 127, 128, -32768, 32767, 32768, 0L, 1L, 2L);
  }
}
