package threads;

import static support.Check.attempt;
import static support.Check.inParallel;
import static support.Check.joinAll;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.start;
import static support.Check.startUntil;
import static support.Check.thread;

import support.Check;

/** Mutual exclusion, recursion, wait and notify. */
public class Monitors {
  static final Object lock = new Object();
  static int counter;
  static int turn;

  static synchronized void increment(boolean dawdle) {
    int seen = counter;
    if (dawdle) Thread.yield();
    counter = seen + 1;
  }

  static void nested(int depth, Check.Action innermost) throws Throwable {
    synchronized (lock) {
      if (depth == 0) {
        innermost.run();
      } else {
        nested(depth - 1, innermost);
      }
      if (!Thread.holdsLock(lock)) throw new AssertionError("lost the lock at depth " + depth);
    }
  }

  static synchronized void failWhileLocked() {
    throw new IllegalStateException();
  }

  static int stillWaiting(Thread[] threads) {
    int count = 0;
    for (Thread thread : threads) count += thread.getState() == Thread.State.WAITING ? 1 : 0;
    return count;
  }

  static void notifications() throws Throwable {
    nested(0, lock::notify); // With no waiter, this is not remembered.
    Thread[] waiters = new Thread[4];
    // Deeper than a recursion count in an object's header is likely to go.
    for (int i = 0; i < 4; i++) waiters[i] = startUntil(Thread.State.WAITING, () -> nested(300, lock::wait));
    synchronized (lock) {
      lock.notify();
      show("notify wakes one", stillWaiting(waiters));
      lock.notifyAll();
      show("notifyAll wakes the rest", stillWaiting(waiters));
    }
    joinAll(waiters);
  }

  public static void main(String[] args) throws Throwable {
    inParallel(8, index -> {
      for (int i = 0; i < 5000; i++) increment(i % 500 == 0);
    });
    show("counter", counter);
    outcome("exception", Monitors::failWhileLocked);
    start("next", () -> increment(false)).join();
    notifications();

    StringBuilder order = new StringBuilder();
    inParallel(3, index -> {
      for (int round = 0; round < 300; round++) {
        synchronized (lock) {
          while (turn % 3 != index) lock.wait();
          if (turn++ % 100 == 0) order.append(index);
          lock.notifyAll();
        }
      }
    });
    show("turns", turn, order);

    attempt("timeout", () -> nested(2, () -> lock.wait(1)));
    attempt("timeout in nanoseconds", () -> nested(2, () -> lock.wait(0, 1)));
    attempt("negative timeout", () -> nested(2, () -> lock.wait(-1)));
    synchronized (lock) {
      start("stranger", () -> outcome("notifyAll by a stranger", lock::notifyAll)).join();
    }
    Thread ending = thread("ending", 0, () -> {});
    synchronized (ending) {
      ending.start();
      while (ending.isAlive()) ending.wait();
    }
    show("a thread's end notifies its object", ending.getState());
  }
}
