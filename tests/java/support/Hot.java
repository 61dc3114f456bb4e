package support;

/** Calls code often enough for it to be compiled. */
public final class Hot {
  public interface Function {
    long apply(long a, long b) throws Throwable;
  }

  /** After so many calls a method is compiled, however busy the workers are. */
  public static final int CALLS = 20_000;
  private static final int SWEPT_CALLS = 2000;

  private static final Check.Action[] IDLE = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {},
      () -> {}, () -> {}, () -> {}, () -> {}};

  private Hot() {}

  /** One of so many classes that a call which sees them all is not inlined, and later takes any action with no trap. */
  public static Check.Action idle(int index) {
    return IDLE[index % IDLE.length];
  }

  public static void repeat(Check.IndexedAction action) throws Throwable {
    for (int i = 0; i < CALLS; i++) action.run(i);
  }

  /** Prints a digest of what the function gives or throws for every pair, and whether that changes as it gets hot. */
  public static void sweep(String label, long[] as, long[] bs, Function function) {
    long first = digest(as, bs, function);
    boolean changes = false;
    for (int calls = 0; calls < SWEPT_CALLS; calls += as.length * bs.length) changes |= digest(as, bs, function) != first;
    Check.show(label, first, changes ? "changes" : "stays");
  }

  public static long digest(long[] as, long[] bs, Function function) {
    long digest = 0;
    for (long a : as) {
      for (long b : bs) {
        digest = (digest ^ digest >>> 29) * 0x9e3779b97f4a7c15L;
        try {
          digest += function.apply(a, b);
        } catch (Throwable thrown) {
          digest += thrown.getClass().getName().hashCode();
        }
      }
    }
    return digest;
  }
}
