import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;

/// Prints what compiled code could most easily change in a seeded run.
public class Tiers {
  static int depth;
  static int racy;
  static volatile boolean isDone;

  record Pair(int[] cells, long weight) {}

  static long plain(long a, long b) {
    depth++;
    return 1 + inlined(a + b, b);
  }

  static long inlined(long a, long b) {
    return plain(a, b) * 3;
  }

  static synchronized void throwing(int[] empty) {
    depth++;
    try {
      if (depth % 64 == 0) empty[0]++;
    } catch (IndexOutOfBoundsException expected) {
      racy++;
    }
    throwing(empty);
  }

  static int overflow(Runnable recursion) {
    depth = 0;
    try {
      recursion.run();
    } catch (StackOverflowError expected) {
    }
    return depth;
  }

  static boolean keepsUnusedLocal(boolean collects) {
    Object unused = new Object();
    Reference<Object> weak = new WeakReference<>(unused);
    for (int i = 0; i < (collects ? 50_000 : 1); i++) {
      if (collects && i % 20_000 == 0) System.gc();
    }
    return weak.get() != null;
  }

  /// Its objects do not escape, and its accesses race.
  static void race() {
    for (int i = 0; i < 150_000; i++) {
      Pair pair = new Pair(new int[] {i, 1}, i);
      racy += pair.cells()[1];
    }
  }

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 3; i++) {
      System.out.println(overflow(() -> plain(1, 2)) + " " + overflow(() -> throwing(new int[0])));
    }
    for (int i = 0; i < 3000; i++) keepsUnusedLocal(false);
    System.out.println("kept " + keepsUnusedLocal(true) + " " + keepsUnusedLocal(true));

    List<Thread> threads = List.of(new Thread(Tiers::race), new Thread(Tiers::race), new Thread(() -> {
      while (!isDone) {
      }
    }));
    threads.forEach(Thread::start);
    Thread.sleep(3_600_000);
    isDone = true;
    for (Thread thread : threads) thread.join();

    MethodHandle max =
        MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(int.class, int.class, int.class));
    boolean isStrict = true;
    for (int i = 1; i < 5000; i++) {
      double x = i / 7.0 + (int) max.invokeExact(i, 9);
      isStrict &= Math.sin(x) == StrictMath.sin(x) && Math.cos(x) == StrictMath.cos(x)
          && Math.tan(x) == StrictMath.tan(x) && Math.exp(1 / x) == StrictMath.exp(1 / x)
          && Math.log(x) == StrictMath.log(x) && Math.pow(x, 1.7) == StrictMath.pow(x, 1.7);
    }
    System.out.println("strict " + isStrict);
    System.out.println(racy + " " + System.nanoTime() + " " + new Object().hashCode());
  }
}
