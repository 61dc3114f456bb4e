/** Runs a short loop with no call in it, where a poll costs the most and its absence delays a safepoint the longest. */
public class Loops {
  static final long WARM_UP_NS = 200_000_000;
  static final long MEASURED_NS = 500_000_000;

  static int result;

  static int checksum(int[] values) {
    int sum = 0;
    for (int value : values) sum += value ^ sum >>> 31;
    return sum;
  }

  /** Returns the elements summed each second. */
  static double run(int[] values, long duration) {
    long start = System.nanoTime();
    long elements = 0;
    for (; System.nanoTime() - start < duration; elements += values.length) {
      result += checksum(values);
      // A call that cannot be inlined. Without one, code that polls only at calls would never stop.
      Thread.yield();
    }
    return elements * 1e9 / (System.nanoTime() - start);
  }

  public static void main(String[] args) {
    int[] values = new int[Integer.parseInt(args[0])];
    for (int i = 0; i < values.length; i++) values[i] = i * 31;
    run(values, WARM_UP_NS);
    System.out.println("metric elements_per_s " + run(values, MEASURED_NS));
  }
}
