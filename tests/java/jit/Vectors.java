package jit;

import java.util.Arrays;
import java.util.Random;

/** Loops of the kinds that are done in vectors, and their near misses, on every remainder and on shared arrays. */
public class Vectors {
  static long sum(int[] a, int from, int to) {
    long sum = 7;
    for (int i = from; i < to; i++) sum += a[i];
    return sum;
  }

  static int dot(int[] a, int[] b, int n) {
    int sum = 0;
    for (int i = 1; i < n; i++) sum += a[i] * b[i - 1];
    return sum;
  }

  static void mix(int[] to, int[] a, int k, int n) {
    for (int i = 0; i < n; i++) to[i] = (a[i] << 3 ^ k) - (to[i] >> 2);
  }

  static long mix(long[] a, long k, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] = a[i] >>> 5 | k;
    return sum;
  }

  static void scale(double[] to, double[] a, double k, int n) {
    for (int i = 0; i < n; i++) to[i] += k * a[i];
  }

  static void divide(float[] a, float k, int n) {
    for (int i = 0; i < n; i++) a[i] = (a[i] - k) / 1.25f;
  }

  static void smear(int[] to, int[] a, int n) {
    for (int i = 1; i < n; i++) to[i] = a[i - 1] + 1;
  }

  static void prefixSums(int[] a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) a[i] = sum += a[i];
  }

  static void packed(byte[] to, byte[] a, short[] shorts, boolean[] truths, int k, int n) {
    for (int i = 0; i < n; i++) to[i] = (byte) ((to[i] ^ a[i]) + k - (a[i] & 0x55));
    for (int i = 0; i < n; i++) shorts[i] = (short) (shorts[i] - k + (char) (shorts[i] | 9));
    for (int i = 0; i < n; i++) truths[i] = (k & 1) == 0;
    for (int i = 3; i < n; i++) truths[i] ^= true;
  }

  static long widened(byte[] bytes, char[] chars, short[] shorts, int k, int n) {
    for (int i = 0; i < n; i++) bytes[i] = (byte) (bytes[i] * 5 + (bytes[i] >> 3));
    for (int i = 0; i < n; i++) chars[i] = (char) ((chars[i] >>> 2) * k + 1);
    for (int i = 0; i < n; i++) shorts[i] = (short) ((byte) shorts[i] + (shorts[i] ^ k));
    int small = 0;
    long large = 0;
    for (int i = 0; i < n; i++) small += bytes[i] & 0xff;
    for (int i = 0; i < n; i++) large += chars[i];
    for (int i = 0; i < n; i++) large += bytes[i];
    for (int i = 0; i < n; i++) large += shorts[i] = (short) (shorts[i] + 1);
    return large * 31 + small;
  }

  static void narrowElements(Random random, int size) {
    byte[] a = new byte[size];
    byte[] b = new byte[size];
    short[] shorts = new short[size];
    char[] chars = new char[size];
    boolean[] truths = new boolean[size];
    random.nextBytes(a);
    random.nextBytes(b);
    long digest = 0;
    for (int round = 0; round < 150; round++) {
      int n = round < 80 ? size - round % 40 : round % 70;
      packed(a, round % 5 == 0 ? a : b, shorts, truths, random.nextInt(), n);
      digest = digest * 31 + widened(a, chars, shorts, random.nextInt(), n) + Arrays.hashCode(truths);
    }
    System.out.println(
        digest + " " + Arrays.hashCode(a) + " " + Arrays.hashCode(shorts) + " " + Arrays.hashCode(chars));
  }

  public static void main(String[] arguments) {
    Random random = new Random(1);
    int size = 2100;
    int[] a = random.ints(size).toArray();
    int[] b = random.ints(size).toArray();
    long[] longs = random.longs(size).toArray();
    double[] doubles = random.doubles(size).toArray();
    double[] others = random.doubles(size).toArray();
    float[] floats = new float[size];
    long digest = 0;
    for (int round = 0; round < 300; round++) {
      int n = round < 200 ? size - round % 40 : round % 70;
      digest = digest * 31 + sum(a, round % 9, n) + dot(a, b, n) + mix(longs, random.nextLong(), n);
      mix(a, round % 2 == 0 ? a : b, random.nextInt(), n);
      scale(doubles, round % 2 == 0 ? doubles : others, 0.01, n);
      divide(floats, round, n);
      smear(b, round % 3 == 0 ? b : a, n);
      prefixSums(a, n);
    }
    System.out.println(digest + " " + Arrays.hashCode(a) + " " + Arrays.hashCode(b) + " " + Arrays.hashCode(longs));
    System.out.println(Arrays.hashCode(doubles) + " " + Arrays.hashCode(floats));
    narrowElements(random, 1100);
    try {
      mix(a, Arrays.copyOf(b, 1500), 3, size);
    } catch (ArrayIndexOutOfBoundsException e) {
      System.out.println("stopped with " + Arrays.hashCode(a));
    }
  }
}
