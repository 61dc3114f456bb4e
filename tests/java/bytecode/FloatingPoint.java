package bytecode;

import static support.Check.show;

/** Float and double arithmetic, comparison and conversion, with NaN, signed zeros, subnormals and saturation. */
public class FloatingPoint {
  static final double[] VALUES = {0.0, -0.0, 1.0, -2.5, 0.1, Double.MIN_VALUE, Float.MIN_VALUE, Float.MAX_VALUE,
      Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
  static final double[] BOUNDARIES = {0.999, -0.999, 2147483647.0, 2147483647.9, 2147483648.0, -2147483648.9,
      -2147483649.0, 0x1p63, -0x1p63, 0x1.fffffffffffffp62, 1e19, -1e19, 0x1.000001p0, 0x1.000003p0, 1e-46};

  /** Bit patterns tell the zeros apart, and are much cheaper to print than decimals. */
  static String hex(double... values) {
    StringBuilder text = new StringBuilder();
    for (double value : values) text.append(Long.toHexString(Double.doubleToLongBits(value))).append(' ');
    return text.toString();
  }

  static void convert(double d) {
    float f = (float) d;
    show("convert " + hex(d), (int) d, (long) d, (int) f, (long) f, (byte) d, (int) (char) f, hex(f, -f, -d));
  }

  public static void main(String[] args) {
    for (double a : VALUES) {
      convert(a);
      for (double b : VALUES) {
        float x = (float) a;
        float y = (float) b;
        show(hex(a, b), hex(a + b, a - b, a * b, a / b, a % b, x + y, x - y, x * y, x / y, x % y),
            new boolean[] {a == b, a < b, a > b, a <= b, a >= b, x == y, x < y, x > y, x <= y, x >= y});
      }
    }
    for (double boundary : BOUNDARIES) convert(boundary);
    // 0x4000004000000001 rounds differently if it goes to float by way of double.
    for (long n : new long[] {-1, 128, 0x8000, 0xFFFF, 16777217, 0x7FFFFFFF, 1L << 31, (1L << 53) + 1,
             0x4000004000000001L, Long.MAX_VALUE, Long.MIN_VALUE}) {
      int i = (int) n;
      show("from " + n, i, (long) i, (byte) i, (short) i, (int) (char) i, hex((float) n, (double) n, (float) i, i));
    }
    show("constants", 0f, 1f, 2f, 3f, 0d, 1d, 2d, Float.MIN_VALUE, Double.MAX_VALUE);
    show("NaN payloads", Float.floatToRawIntBits(Float.intBitsToFloat(0x7FC12345)),
        Double.doubleToRawLongBits(Double.longBitsToDouble(0x7FF8000000012345L)));
    show("exact functions", Math.sqrt(2), Math.sqrt(-1), Math.abs(-0.0), Math.min(0.0, -0.0), Math.max(1, Double.NaN),
        Math.floor(-0.5), Math.ceil(-0.5), Math.rint(2.5), Math.round(-2.5), Math.fma(0.1, 10, -1));
    show("strict functions", StrictMath.sin(1), StrictMath.log(10), StrictMath.pow(2, 0.5), StrictMath.atan2(1, -2));
  }
}
