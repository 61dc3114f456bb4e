// until: 17
package threads;

import static support.Check.*;

import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
  static final Object LOCK = new Object();
  static final AtomicLong turns = new AtomicLong();

  public static void main(String[] arguments) throws Exception {
    stop("sleeping", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
    stop("parked", Thread.State.WAITING, () -> {
      while (true) LockSupport.park();
    });
    stop("waiting", Thread.State.WAITING, () -> {
      synchronized (LOCK) {
        LOCK.wait();
      }
    });
    stopWhileBlocked();
    stopAndSuspendWhileRunning();
    outcome("self", () -> Thread.currentThread().stop());
    show("interrupted", Thread.interrupted());

    Thread unborn = thread("unborn", 0, () -> show("ran"));
    unborn.stop();
    unborn.start();
    unborn.join();
    unborn.stop();
    unborn.suspend();
    unborn.resume();
  }

  static Thread victim(String name, Thread.State state, Action body) {
    return startUntil(state, () -> outcome(name, body));
  }

  static void stop(String name, Thread.State state, Action body) throws Exception {
    Thread thread = victim(name, state, body);
    thread.stop();
    thread.join();
  }

  /** The order outlasts collections, and is obeyed once the thread has the lock. */
  static void stopWhileBlocked() throws Exception {
    Thread thread;
    synchronized (LOCK) {
      thread = victim("blocked", Thread.State.BLOCKED, StopAndSuspend::spinWithLock);
      thread.stop();
      churn(600);
      System.gc();
    }
    thread.join();
  }

  static void stopAndSuspendWhileRunning() throws Exception {
    turns.set(0);
    Thread thread = start("running", () -> outcome("running", StopAndSuspend::spinWithLock));
    await(() -> turns.get() > 100_000);
    thread.suspend();
    long before = turns.get();
    Thread.sleep(20);
    show("suspended", turns.get() == before, thread.getState(), isSuspended(thread));
    thread.resume();
    await(() -> turns.get() > before);
    show("resumed", isSuspended(thread));
    thread.suspend();
    thread.stop();
    thread.join();
    synchronized (LOCK) {
      show("lock released");
    }
  }

  static boolean isSuspended(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).isSuspended();
  }

  static void spinWithLock() {
    synchronized (LOCK) {
      while (true) turns.incrementAndGet();
    }
  }
}
