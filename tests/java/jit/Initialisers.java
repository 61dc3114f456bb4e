package jit;

import static support.Check.outcome;
import static support.Check.show;

import java.util.function.IntSupplier;
import support.Check;
import support.Hot;

/** Code that is compiled while its class is being initialised is for the initialising thread alone. */
public class Initialisers {
  static volatile boolean arrived;
  static Thread other;
  static IntSupplier leaked;

  static int readTable() {
    return Table.at(7) + Table.LAST;
  }

  static void readAsOther() {
    arrived = true;
    show("the other thread", readTable());
  }

  static class Table {
    static final int[] VALUES = new int[256];
    static final int LAST;
    static int sum;

    static int at(int index) {
      return VALUES[index & 255];
    }

    static {
      for (int i = 0; i < 3 * Hot.CALLS; i++) {
        VALUES[i & 255] += i;
        sum += readTable();
      }
      other = Check.start("other", Initialisers::readAsOther);
      while (!arrived) Thread.yield();
      for (int i = 0; i < Hot.CALLS; i++) {
        sum += readTable();
        if (i % 1000 == 0) Thread.yield();
      }
      LAST = 1_000_000;
      sum += readTable();
    }
  }

  static class Failing {
    static int count;

    static int next() {
      return ++count;
    }

    static {
      leaked = new IntSupplier() {
        public int getAsInt() {
          return next();
        }
      };
      while (leaked.getAsInt() < 3 * Hot.CALLS) continue;
      if (count > 0) throw new IllegalStateException();
    }
  }

  static class Lazy {
    static final int VALUE = Integer.parseInt("5");

    static {
      System.out.println("Lazy is initialised");
    }
  }

  public static void main(String[] args) throws Throwable {
    int sum = Table.sum;
    other.join();
    show("the initialiser", sum);

    outcome("fails", () -> Failing.count);
    for (int i = 0; i < 2; i++) outcome("its compiled code", () -> leaked.getAsInt());

    for (int i = 0; i < 3 * Hot.CALLS; i++) {
      if (i == 2 * Hot.CALLS) System.out.println("Lazy is not yet initialised");
      if (i > 2 * Hot.CALLS) sum += Lazy.VALUE;
    }
    show("sum", sum);
  }
}
