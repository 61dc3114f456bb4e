package jit;

import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToIntBits;

import java.util.Arrays;
import support.Hot;

/** What the compiler makes of Math and the boxes' methods gives the library's results. */
public class NumberIntrinsics {
  static final long[] INTEGERS = {0, 1, -1, 31, 32, 64, 127, 128, -129, 0x12345678, Integer.MAX_VALUE,
      Integer.MIN_VALUE, 1L << 32, 0x0102030405060708L, Long.MAX_VALUE, Long.MIN_VALUE};
  static final long[] REALS =
      Arrays
          .stream(new double[] {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 0x1p52 - 0.5, 0x1p63, Double.MIN_VALUE,
              Double.MAX_VALUE, Float.MAX_VALUE, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN})
          .mapToLong(Double::doubleToLongBits)
          .toArray();

  static void integers(String label, Hot.Function function) {
    Hot.sweep(label, INTEGERS, INTEGERS, function);
  }

  static void reals(String label, Hot.Function function) {
    Hot.sweep(label, REALS, REALS, function);
  }

  static double real(long bits) {
    return longBitsToDouble(bits);
  }

  static long pack(long a, long b, long c) {
    return (a * 1009 + b) * 1009 + c;
  }

  public static void main(String[] args) {
    integers("int counts",
        (a, b)
            -> pack(Integer.bitCount((int) a), Integer.numberOfLeadingZeros((int) a),
                Integer.numberOfTrailingZeros((int) b)));
    integers(
        "long counts", (a, b) -> pack(Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(b)));
    integers(
        "reverse", (a, b) -> pack(Integer.reverseBytes((int) a), Long.reverseBytes(b), Short.reverseBytes((short) a)));
    integers("compare",
        (a, b) -> pack(Integer.compare((int) a, (int) b), Long.compare(a, b), Short.compare((short) a, (short) b)));
    integers("int rotate",
        (a, b)
            -> pack(Integer.rotateLeft((int) a, (int) b), Integer.rotateRight((int) a, (int) b),
                Integer.rotateLeft((int) a, 37)));
    integers("long rotate",
        (a, b) -> pack(Long.rotateLeft(a, (int) b), Long.rotateRight(a, (int) b), Long.rotateRight(a, -3)));
    integers("int extremes",
        (a, b) -> pack(Math.min((int) a, (int) b), Math.max((int) a, (int) b), Math.abs((int) a) >> 30));
    integers("long extremes", (a, b) -> pack(Math.min(a, b), StrictMath.max(a, b), Math.abs(a) / 3));
    integers(
        "multiplyHigh", (a, b) -> pack(Math.multiplyHigh(a, b), Math.multiplyHigh(a, -7), Math.multiplyHigh(5, b)));
    integers("even and odd",
        (a, b)
            -> pack(a % 2 == 0 ? 1 : 0, (int) a % 32 != 0 ? 1 : 0,
                b % (1L << 32) == 0 ? 1
                    : b % 2 == 1    ? 2
                                    : 3));
    integers("raw bits",
        (a, b) -> pack(Double.doubleToRawLongBits(real(a)), Float.floatToRawIntBits(Float.intBitsToFloat((int) b)), 0));
    integers("boxes",
        (a, b)
            -> pack(Integer.valueOf((int) a), Long.valueOf(b),
                Byte.valueOf((byte) a) + Short.valueOf((short) b) + Character.valueOf((char) a)));
    integers("cached boxes",
        (a, b)
            -> pack(Integer.valueOf((int) a) == Integer.valueOf((int) b) ? 1 : 0,
                Long.valueOf(a) == Long.valueOf(b) ? 1 : 0, 0));

    reals("real boxes",
        (a, b) -> pack(doubleToLongBits(Double.valueOf(real(a))), floatToIntBits(Float.valueOf((float) real(b))), 0));
    reals("rounding",
        (a, b)
            -> pack(doubleToLongBits(Math.floor(real(a))), doubleToLongBits(Math.ceil(real(a))),
                doubleToLongBits(StrictMath.rint(real(b)))));
    reals("sqrt and abs",
        (a, b)
            -> pack(doubleToLongBits(Math.sqrt(real(a))), doubleToLongBits(Math.abs(real(b))),
                floatToIntBits(Math.abs((float) real(b)))));
    reals("real extremes",
        (a, b)
            -> pack(doubleToLongBits(Math.min(real(a), real(b))),
                floatToIntBits(Math.max((float) real(a), (float) real(b))), Math.round(real(a))));
    reals("remainders and squares",
        (a, b)
            -> pack(doubleToLongBits(real(a) % real(b)), floatToIntBits((float) real(a) % (float) real(b)),
                doubleToLongBits(Math.pow(real(a), 2))));
    integers("remainders near a whole quotient",
        (a, b)
            -> pack(doubleToLongBits(a * 0.1 % 0.1), doubleToLongBits(Math.nextDown((double) a * b) % b),
                floatToIntBits(a * 0.3f % (b * 0.1f))));
    reals("strict functions", (a, b) -> {
      double x = real(a);
      return Arrays.hashCode(
          new double[] {StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.asin(x), StrictMath.acos(x),
              StrictMath.atan(x), StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.log(x),
              StrictMath.log10(x), StrictMath.log1p(x), StrictMath.expm1(x), StrictMath.atan2(x, real(b))});
    });
    // Without the instruction, the library computes these in BigDecimal, which is slow for extreme exponents.
    long[] few = {REALS[0], REALS[1], REALS[6], REALS[7], REALS[13], REALS[15]};
    Hot.sweep("fma", few, few,
        (a, b)
            -> pack(doubleToLongBits(Math.fma(real(a), real(b), -0.01)),
                floatToIntBits(Math.fma((float) real(a), 10f, (float) real(b))), 0));
  }
}
