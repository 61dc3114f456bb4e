/** Every arithmetic instruction, and the library's exact functions. */
public class Arithmetic {
  public static int[] plain(int a, int b) { return new int[] {a + b, a - b, a * b, -a, a & b, a | b, a ^ ~b}; }
  public static int[] divide(int a, int b) { return new int[] {a / b, a % b, a / 7, a % -8, a / -1, a % 16}; }
  public static int[] shift(int a, int b) { return new int[] {a << b, a >> b, a >>> b, Integer.rotateLeft(a, b)}; }
  public static int[] count(int a) { return new int[] {Integer.bitCount(a), Integer.numberOfLeadingZeros(a),
      Integer.numberOfTrailingZeros(a), Integer.reverse(a), Integer.reverseBytes(a), Integer.highestOneBit(a)}; }
  public static int[] math(int a, int b) { return new int[] {Math.abs(a), Math.min(a, b), Math.max(a, b),
      Math.floorDiv(a, b), Math.floorMod(a, b), Integer.compare(a, b), Integer.compareUnsigned(a, b), a < b ? 1 : 0}; }
  public static int exact(int a, int b) { return Math.addExact(Math.multiplyExact(a, b), Math.negateExact(a)); }
  public static long[] plain(long a, long b) { return new long[] {a + b, a - b, a * b, -a, a & b, a | b, a ^ ~b}; }
  public static long[] divide(long a, long b) { return new long[] {a / b, a % b, a / 7, a % -8, a / -1, a % 16}; }
  public static long[] shift(long a, int b) { return new long[] {a << b, a >> b, a >>> b, Long.rotateLeft(a, b)}; }
  public static long[] count(long a) { return new long[] {Long.bitCount(a), Long.numberOfLeadingZeros(a),
      Long.numberOfTrailingZeros(a), Long.reverse(a), Long.reverseBytes(a), Long.highestOneBit(a)}; }
  public static long[] math(long a, long b) { return new long[] {Math.abs(a), Math.min(a, b), Math.max(a, b),
      Math.floorDiv(a, b), Math.floorMod(a, b), Long.compare(a, b), Long.compareUnsigned(a, b), a < b ? 1 : 0}; }
  public static long exact(long a, long b) { return Math.addExact(Math.multiplyExact(a, b), Math.negateExact(a)); }
  public static float[] plain(float a, float b) { return new float[] {a + b, a - b, a * b, a / b, a % b, -a}; }
  public static boolean[] compare(float a, float b) { return new boolean[] {a < b, a <= b, a == b, a >= b, !(a > b)}; }
  public static long[] truncate(float a) { return new long[] {(byte) a, (char) a, (int) a, (long) a, Math.round(a),
      Math.getExponent(a), Float.hashCode(a), Float.compare(a, 0)}; }
  public static float[] convert(int a, long b, double c) { return new float[] {a, b, (float) c}; }
  public static float[] math(float a, float b, int n) { return new float[] {Math.abs(a), Math.min(a, b), Math.max(a, b),
      Math.signum(a), Math.ulp(a), Math.nextUp(a), Math.nextAfter(a, b), Math.scalb(a, n), Math.copySign(a, n)}; }
  public static float[] fused(float a, float b, float c) { return new float[] {Math.fma(a, b, c), Math.fma(a, b, -a * b)}; }
  public static double[] plain(double a, double b) { return new double[] {a + b, a - b, a * b, a / b, a % b, -a}; }
  public static boolean[] compare(double a, double b) { return new boolean[] {a < b, a <= b, a == b, a >= b, !(a > b)}; }
  public static long[] truncate(double a) { return new long[] {(byte) a, (char) a, (int) a, (long) a, Math.round(a),
      Math.getExponent(a), Double.hashCode(a), Double.compare(a, 0)}; }
  public static double[] convert(int a, long b, float c) { return new double[] {a, b, (double) c}; }
  public static double[] math(double a, double b, int n) { return new double[] {Math.abs(a), Math.min(a, b), Math.max(a, b),
      Math.signum(a), Math.ulp(a), Math.nextUp(a), Math.nextAfter(a, b), Math.scalb(a, n), Math.copySign(a, n)}; }
  public static double[] fused(double a, double b, double c) { return new double[] {Math.fma(a, b, c), Math.fma(a, b, -a * b)}; }
  public static double[] round(double a) { return new double[] {Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.rint(a)}; }
  public static double fusedSubnormal(int a, int b, long c) { return Math.fma(0x1p-538 * (1 + a * 0x1p-52),
      0x1p-537 * (1 + b * 0x1p-52), c * Double.MIN_VALUE); }
  public static double[] strict(double a, double b) { return new double[] {StrictMath.pow(a, b), StrictMath.exp(a),
      StrictMath.cbrt(a), Math.hypot(a, b)}; }
  public static long high(long a, long b) { return Math.multiplyHigh(a, b); }
  public static short narrow(byte a, char b, short c, boolean d) { return (short) (d ? a * b : c * b); }
  public static double many(int a, long b, float c, double d, int e, long f, float g, double h, float i, long j) { return
      a <= 0 || a > 9 ? b + c + d + e + f + g + h + i + j : many(a - 1, j, i, h, e, b, c, d, g, f); }
}
