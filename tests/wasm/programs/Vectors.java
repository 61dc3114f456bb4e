/** Loops that become vector instructions, with arrays that overlap, end early, and leave a remainder. */
public class Vectors {
  static int[] ints(int length, int seed) {
    int[] values = new int[length];
    for (int i = 0; i < length; i++) values[i] = seed = seed * 1103515245 + 12345;
    return values;
  }

  static long[] longs(int length, long seed) {
    long[] values = new long[length];
    for (int i = 0; i < length; i++) values[i] = seed = seed * 6364136223846793005L + 1;
    return values;
  }

  static double[] doubles(int length, int seed) {
    double[] values = new double[length];
    for (int i = 0; i < length; i++) values[i] = (seed = seed * 31 + 7) / 1024.0;
    return values;
  }

  static float[] floats(int length, int seed) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) values[i] = (seed = seed * 31 + 7) / 1024f;
    return values;
  }

  public static int[] overlapping(int trips, int from, int to, boolean same) {
    int[] a = ints(60, from), b = same ? a : ints(50, to);
    int source = from % 8, target = to % 8;
    try {
      for (int i = 0; i < 3 * trips; i++) b[target + i] = (a[i + source] ^ -a[i]) * 3 + (a[i] >>> from) - (a[i] >> 2);
    } catch (ArrayIndexOutOfBoundsException expected) {
      b[0]++;
    }
    return b;
  }

  public static long[] shifting(int trips, long seed, int distance) {
    long[] a = longs(70, seed);
    int back = distance & 3;
    for (int i = 4; i < 2 * trips; i++) {
      a[i] = (a[i - back] << distance | a[i + 1] >>> 7) - (a[i] >> distance & seed) * -a[i];
      a[i + 9] += 1;
    }
    return a;
  }

  public static long sums(int trips, int seed) {
    int[] a = ints(80, seed), b = ints(80, ~seed);
    int dot = seed, plain = 0;
    for (int i = 0; i < 3 * trips; i++) {
      dot += a[i] * b[i];
      plain += a[i];
    }
    long total = dot;
    for (long value : longs(trips + 2, plain)) total += value;
    return total;
  }

  public static int[] runningSum(int trips, int seed) {
    int[] a = ints(80, seed);
    for (int i = 0, sum = 0; i < 3 * trips; i++) a[i] = sum += a[i];
    return a;
  }

  public static double[] reals(int trips, double factor, int seed) {
    double[] a = doubles(64, seed), b = doubles(70, ~seed);
    for (int i = 0; i < 3 * trips; i++) a[i] += factor * Math.sqrt(Math.abs(b[i])) / -b[i + 1] - factor;
    return a;
  }

  public static float[] shortReals(int trips, float factor, int seed) {
    float[] a = floats(80, seed);
    for (int i = 0; i < 3 * trips; i++) a[i] = (Math.abs(a[i]) - factor) * factor / -a[i + 1] + a[i];
    return a;
  }

  public static int[] fill(int trips, int from, int value) {
    int[] a = new int[70];
    for (int i = from % 5; i < 3 * trips; i++) a[i] = value;
    return a;
  }
}
