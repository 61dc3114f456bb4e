import java.util.concurrent.atomic.AtomicLong;

/** Four threads that only compute. */
public class Scaling {
  static long scramble(long state, int steps) {
    for (int i = 0; i < steps; i++) state = (state ^ state >>> 29) * 0x9E3779B97F4A7C15L + i;
    return state;
  }

  public static void main(String[] args) throws Exception {
    Stopwatch.report("compute", () -> {
      AtomicLong sum = new AtomicLong();
      Team.run(4, member -> sum.addAndGet(scramble(member, 8_000_000)));
      return sum.get();
    });
  }
}
