package threads;

import static support.Check.await;
import static support.Check.awaitState;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.start;
import static support.Check.startUntil;
import static support.Check.thread;

import java.util.concurrent.locks.LockSupport;
import support.Check;

/** Thread.State, isAlive and holdsLock at each stage of a thread's life. */
public class States {
  static final long HOUR_MILLIS = 3_600_000;
  static final Object lock = new Object();
  static volatile boolean released;

  static void blockIn(String label, Thread.State state, Check.Action wait) throws InterruptedException {
    Thread thread = startUntil(state, () -> outcome("  woken", wait));
    show(label, thread.getState(), thread.isAlive(), LockSupport.getBlocker(thread) == lock);
    thread.interrupt();
    thread.join();
  }

  static void waitOnLock(long millis) throws InterruptedException {
    synchronized (lock) {
      lock.wait(millis);
    }
  }

  public static void main(String[] args) throws Exception {
    Thread main = Thread.currentThread();
    show("main", main, main.getState(), main.isDaemon(), main.getId());
    Thread spinner = thread("spinner", 0, () -> await(() -> released));
    spinner.join();
    show("before start", spinner.getState(), spinner.isAlive());
    spinner.start();
    show("started", spinner.getState(), spinner.isAlive());
    outcome("started twice", spinner::start);
    released = true;
    spinner.join();
    show("ended", spinner.getState(), spinner.isAlive(), spinner.getThreadGroup(), spinner.getStackTrace());
    outcome("restarted", spinner::start);

    blockIn("wait", Thread.State.WAITING, () -> waitOnLock(0));
    blockIn("timed wait", Thread.State.TIMED_WAITING, () -> waitOnLock(HOUR_MILLIS));
    blockIn("longest wait", Thread.State.TIMED_WAITING, () -> waitOnLock(Long.MAX_VALUE));
    blockIn("longest sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
    blockIn("join", Thread.State.WAITING, main::join);
    blockIn("timed join", Thread.State.TIMED_WAITING, () -> main.join(HOUR_MILLIS));
    blockIn("park", Thread.State.WAITING, () -> LockSupport.park(lock));
    blockIn("longest park", Thread.State.TIMED_WAITING, () -> LockSupport.parkNanos(lock, Long.MAX_VALUE));
    blockIn("park until", Thread.State.TIMED_WAITING,
        () -> LockSupport.parkUntil(System.currentTimeMillis() + HOUR_MILLIS));

    Thread waiter;
    synchronized (lock) {
      waiter = startUntil(Thread.State.BLOCKED, () -> waitOnLock(0));
      start("stranger", () -> show("held by another thread", Thread.holdsLock(lock))).join();
      show("entering", waiter.getState(), Thread.holdsLock(lock));
    }
    awaitState(waiter, Thread.State.WAITING);
    synchronized (lock) {
      lock.notify();
      show("notified but not yet the owner", waiter.getState());
    }
    waiter.join();
    show("released", Thread.holdsLock(lock));
  }
}
