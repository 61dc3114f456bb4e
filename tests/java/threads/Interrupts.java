package threads;

import static support.Check.attempt;
import static support.Check.joinAll;
import static support.Check.show;
import static support.Check.start;
import static support.Check.startUntil;
import static support.Check.thread;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import support.Check;

/** Interrupts before and during each kind of wait, and the park permit. */
public class Interrupts {
  static final Object lock = new Object();

  static void waitOnLock() throws InterruptedException {
    synchronized (lock) {
      try {
        lock.wait();
      } finally {
        show("  owns the lock", Thread.holdsLock(lock));
      }
    }
  }

  static void interrupt(String label, Thread.State state, Check.Action wait) throws InterruptedException {
    start("early", () -> {
      Thread.currentThread().interrupt();
      attempt(label + ", interrupted before", wait);
      show("  flag", Thread.interrupted(), Thread.interrupted());
    }).join();
    Thread thread = startUntil(state, () -> {
      attempt(label + ", interrupted during", wait);
      show("  flag", Thread.interrupted());
    });
    thread.interrupt();
    thread.join();
  }

  static void permits() throws InterruptedException {
    Thread twice = startUntil(Thread.State.WAITING, () -> {
      LockSupport.unpark(Thread.currentThread());
      LockSupport.unpark(Thread.currentThread());
      Thread.sleep(1);
      synchronized (lock) {
        lock.wait(1);
      }
      LockSupport.park("first");
      LockSupport.park("second");
    });
    show("one permit, which sleep and wait leave alone", LockSupport.getBlocker(twice));
    LockSupport.unpark(twice);
    twice.join();
    LockSupport.unpark(twice);
    LockSupport.unpark(new Thread());
    LockSupport.parkNanos(-1);
    LockSupport.parkNanos(1000);
    LockSupport.parkUntil(1);
    Thread.sleep(0);
  }

  /** A notification that races with an interrupt must wake somebody. */
  static void notificationIsNotLost() throws InterruptedException {
    Semaphore notified = new Semaphore(0);
    Runnable waiter = () -> {
      synchronized (lock) {
        try {
          lock.wait();
          notified.release();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
      }
    };
    for (int round = 0; round < 20; round++) {
      Thread first = startUntil(Thread.State.WAITING, waiter::run);
      Thread second = startUntil(Thread.State.WAITING, waiter::run);
      synchronized (lock) {
        first.interrupt();
        lock.notify();
      }
      notified.acquire();
      second.interrupt();
      joinAll(first, second);
      notified.drainPermits();
    }
    System.out.println("no notification was lost");
  }

  public static void main(String[] args) throws Exception {
    Thread main = Thread.currentThread();
    interrupt("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(3_600_000));
    interrupt("wait", Thread.State.WAITING, Interrupts::waitOnLock);
    interrupt("join", Thread.State.WAITING, main::join);
    interrupt("park", Thread.State.WAITING, LockSupport::park);
    main.interrupt();
    attempt("sleep of no time", () -> Thread.sleep(0));

    Thread entering;
    synchronized (lock) {
      entering = startUntil(Thread.State.BLOCKED, () -> {
        synchronized (lock) {
          show("entered", Thread.currentThread().isInterrupted());
        }
      });
      entering.interrupt();
      LockSupport.unpark(entering);
      Thread.yield();
      show("entering a monitor goes on", entering.getState());
    }
    entering.join();
    Thread unstarted = thread("unstarted", 0, () -> show("interrupted before start", Thread.interrupted()));
    unstarted.interrupt();
    unstarted.start();
    unstarted.join();
    permits();
    notificationIsNotLost();
  }
}
