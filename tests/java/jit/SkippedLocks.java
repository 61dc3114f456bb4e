package jit;

import java.util.ArrayList;
import java.util.List;
import java.util.Vector;
import support.Check;
import support.Hot;
import support.Loader;

/** Locks that the compiler skips or merges are held whenever anybody looks, and a method releases only its own. */
public class SkippedLocks {
  static final String UNBALANCED = """
      class public Unbalanced, version 49
      method public static exitEither (Ljava/lang/Object;Ljava/lang/Object;)V
        aload_0, monitorenter, aload_1, monitorexit, return
      method public static exitAfterLoop (Ljava/lang/Object;Ljava/lang/Object;I)V
        aload_0, monitorenter, again:, iinc 2 255, iload_2, ifgt again, aload_1, monitorexit, return
      """;

  static final Object OUTER = new Object();
  static final List<Object> KEPT = new ArrayList<>();
  static volatile Object published;
  static int shared;

  static class Counter {
    int count;

    synchronized Counter add(int amount, boolean looks) {
      count += amount;
      if (looks) Check.show("in add", count, Thread.holdsLock(this));
      return this;
    }
  }

  static int nested(int i, boolean looks) {
    Object first = new Object();
    Counter counter = new Counter();
    synchronized (first) {
      synchronized (OUTER) {
        synchronized (counter) {
          synchronized (first) {
            counter.add(i, looks).add(1, false);
          }
          if (looks) KEPT.addAll(List.of(first, counter, OUTER));
          if (looks) showKept("all held");
        }
        if (looks) showKept("counter released");
      }
      if (looks) showKept("outer released");
    }
    return counter.count;
  }

  static int thrown(int divisor) {
    Counter counter = new Counter();
    try {
      synchronized (counter) {
        return counter.add(6, false).count / divisor;
      }
    } catch (ArithmeticException e) {
      return Thread.holdsLock(counter) ? -1 : -2;
    }
  }

  /** The vector and the buffer are passed to methods that are too large or too rare to be inlined. */
  static int library(int i, boolean looks) {
    Vector<Integer> numbers = new Vector<>(1);
    StringBuffer text = new StringBuffer(1);
    synchronized (numbers) {
      for (int n = 0; n < 3; n++) numbers.add(n + i);
      text.append(numbers.get(2)).append(':').append(i);
      if (looks) Check.show("library", text, Thread.holdsLock(numbers), Thread.holdsLock(text));
    }
    return text.length();
  }

  /** A recursive method is inlined only once. */
  static void publish(Object object, int depth) {
    if (depth > 0) {
      publish(object, depth - 1);
    } else {
      published = object;
    }
  }

  static boolean escapesInCallee() {
    Object lock = new Object();
    synchronized (lock) {
      publish(lock, 4);
      return Thread.holdsLock(published);
    }
  }

  static void adjacent(int rounds) {
    for (int i = 0; i < rounds; i++) {
      synchronized (OUTER) {
        shared++;
      }
      synchronized (OUTER) {
        shared += 2;
      }
    }
  }

  static void showKept(String label) {
    Check.show(label, KEPT.stream().map(Thread::holdsLock).toList());
  }

  /** Compiled, so that its lock's record is one of compiled code's. */
  static boolean whileLocked(Check.Action action) throws Throwable {
    synchronized (OUTER) {
      try {
        action.run();
      } catch (IllegalMonitorStateException e) {
        System.out.println("refused");
      }
      return Thread.holdsLock(OUTER);
    }
  }

  public static void main(String[] args) throws Throwable {
    long[] sum = {0};
    Hot.repeat(i -> sum[0] += nested(i, false) + thrown(2) + library(i, false) + (escapesInCallee() ? 1 : 0));
    Check.show("sums", sum[0], nested(5, true), thrown(0), library(7, true));
    showKept("none held");

    Check.Action rounds = () -> Hot.repeat(i -> adjacent(i % 64 == 0 ? 2000 : 1));
    Thread other = new Thread(() -> Check.outcome("other", () -> {
      rounds.run();
      return "done";
    }));
    other.start();
    rounds.run();
    other.join();
    Check.show("adjacent", shared, Thread.holdsLock(OUTER));

    Loader loader = new Loader(UNBALANCED);
    Object own = new Object();
    Hot.repeat(i -> whileLocked(Hot.idle(i)));
    Hot.repeat(i -> loader.call("Unbalanced.exitEither", own, own));
    Check.show("held", whileLocked(() -> loader.call("Unbalanced.exitEither", own, OUTER)), Thread.holdsLock(own));
    Check.show("held", whileLocked(() -> loader.call("Unbalanced.exitAfterLoop", own, own, 200_000)));
    Check.show("held", whileLocked(() -> loader.call("Unbalanced.exitAfterLoop", own, OUTER, 200_000)),
        Thread.holdsLock(own));
  }
}
