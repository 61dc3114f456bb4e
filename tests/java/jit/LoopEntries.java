package jit;

import static support.Check.attempt;
import static support.Check.inParallel;
import static support.Check.show;

import support.Check;
import support.Loader;

/** A frame that is compiled in the middle of a loop keeps its locals, its locks and its handlers. */
public class LoopEntries {
  static final int TRIPS = 50_000;
  static final Object OUTER = new Object();
  static final Object INNER = new Object();
  static int shared;

  static String held() {
    return Thread.holdsLock(LoopEntries.class) + " " + Thread.holdsLock(OUTER) + " " + Thread.holdsLock(INNER);
  }

  static synchronized long underLocks(boolean throwsAtEnd) {
    long sum = 0;
    synchronized (OUTER) {
      synchronized (INNER) {
        synchronized (OUTER) {
          for (int i = 0; i < TRIPS; i++) sum += i / (throwsAtEnd ? TRIPS - 1 - i : 3);
          show("after the loop", held());
        }
      }
      show("one left", held());
    }
    return sum;
  }

  static long lockInOuterLoop() {
    long sum = 0;
    for (int round = 0; round < 4; round++) {
      synchronized (round % 2 == 0 ? OUTER : INNER) {
        for (int i = 0; i < TRIPS / 2; i++) sum += i ^ round;
        show("round", round, held());
      }
    }
    return sum;
  }

  static int waitInLoop() throws InterruptedException {
    int sum = 0;
    synchronized (OUTER) {
      for (int i = 0; i < TRIPS; i++) {
        if (i % (TRIPS / 4) == TRIPS / 4 - 1) OUTER.wait(1);
        sum += i;
      }
    }
    return sum;
  }

  static String everyKind(byte b, long j, float f, double d, String text) {
    Object nothing = null;
    int[] array = new int[4];
    char c = 'a';
    for (int i = 0; i < TRIPS; i++) {
      array[i & 3] += b++;
      j += c++;
      f += 0.5f;
      d -= f;
      if (i % 10_000 == 9_999) Check.churn(300);
    }
    return b + " " + j + " " + f + " " + d + " " + text + " " + nothing + " " + array[3] + " " + (int) c;
  }

  /** Each path is first taken when the loop runs compiled, and sends the frame back. */
  static long backAndForth() {
    long sum = 0;
    for (int i = 0; i < 3 * TRIPS; i++) {
      try {
        if (i == TRIPS) sum = -sum;
        if (i == 2 * TRIPS) throw new IllegalStateException();
        sum += 100 / (i - 5 * TRIPS / 2);
      } catch (IllegalStateException | ArithmeticException thrown) {
        sum += thrown.getClass().getName().length();
      } finally {
        sum += i;
      }
    }
    return sum;
  }

  static long withOperands(int key) {
    return 1000L * key + switch (key) {
      case 0 -> 0;
      default -> {
        int sum = 0;
        for (int i = 0; i < TRIPS; i++) sum += i & 7;
        yield sum;
      }
    };
  }

  public static void main(String[] args) throws Throwable {
    attempt("returns", () -> underLocks(false));
    attempt("throws", () -> underLocks(true));
    show("none left", held());
    show("lock in the outer loop", lockInOuterLoop(), held());
    show("waits", waitInLoop(), held());
    show("every kind", everyKind((byte) -3, 1L << 50, 0.25f, 1e9, "text"));
    show("back and forth", backAndForth());
    show("with operands", withOperands(3));
    inParallel(4, index -> {
      synchronized (OUTER) {
        for (int i = 0; i < TRIPS / 2; i++) shared++;
      }
    });
    show("contended", shared);

    // Loops that javac does not make, of which the compiler may refuse some.
    new Loader("""
        class public Odd, version 49
        method public static twoWaysIn ()I
          iconst_0, istore_0, iconst_0, istore_1, iload_0, ifeq second
          first:, iinc 1 3, second:, iinc 0 1, iload_0, sipush 30000, if_icmplt first, iload_1, ireturn
        method public static countsOnStack ()I
          iconst_0, again:, iconst_1, iadd, dup, sipush 30000, if_icmplt again, ireturn
        method public static keepsLock ()I
          ldc string:lock, monitorenter, iconst_0, istore_0
          again:, iinc 0 1, iload_0, sipush 30000, if_icmplt again, iload_0, ireturn
        """).report("Odd.twoWaysIn", "Odd.countsOnStack", "Odd.keepsLock");
  }
}
