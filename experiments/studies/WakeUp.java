import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** One thread takes short naps while others compute. How late does it wake, and how much do the others get done? */
public class WakeUp {
  static final int BUSY_THREADS = 8;
  static final long NAP_NS = 1_000_000;
  static final long WARM_UP_NS = 200_000_000;
  static final long MEASURED_NS = 800_000_000;

  static final LongAdder passes = new LongAdder();
  static volatile boolean done;

  /** Each pass walks 256 KiB of its own, so a switch also costs what it does to the cache. */
  static void compute() {
    int[] cells = new int[1 << 16];
    for (int at = 1; !done; passes.increment()) {
      for (int i = 0; i < cells.length; i++) cells[(at = at * 1_664_525 + 1_013_904_223) >>> 16] += i;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < BUSY_THREADS; i++) new Thread(WakeUp::compute, "busy-" + i).start();
    Thread.sleep(WARM_UP_NS / 1_000_000);

    long[] delays = new long[(int) (MEASURED_NS / NAP_NS) + 1];
    int naps = 0;
    long start = System.nanoTime();
    long now = start;
    passes.reset();
    while (now - start < MEASURED_NS) {
      long due = now + NAP_NS;
      for (; now < due; now = System.nanoTime()) LockSupport.parkNanos(due - now);
      delays[naps++] = now - due;
    }
    long work = passes.sum();
    done = true;

    Arrays.sort(delays, 0, naps);
    System.out.println("metric wake_delay_ns.p50 " + delays[naps / 2]);
    System.out.println("metric wake_delay_ns.p99 " + delays[naps * 99 / 100]);
    System.out.println("metric passes_per_s " + work * 1e9 / (now - start));
  }
}
