import java.util.concurrent.Callable;

/** Times a piece of work and prints one line for the script: its name, its best time in nanoseconds, its result. */
final class Stopwatch {
  private static final int REPETITIONS = Integer.getInteger("repetitions", 3);

  private Stopwatch() {}

  static void report(String name, Callable<Long> work) throws Exception {
    long best = Long.MAX_VALUE;
    long result = 0;
    for (int i = 0; i < REPETITIONS; i++) {
      long start = System.nanoTime();
      result = work.call();
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println(name + " " + best + " " + result);
  }
}
