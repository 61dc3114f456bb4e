package threads;

import static support.Check.await;
import static support.Check.joinAll;
import static support.Check.show;
import static support.Check.showFrames;
import static support.Check.start;
import static support.Check.startUntil;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Stack traces of threads that are waiting, blocked or running. */
public class OtherStacks {
  static final Object lock = new Object();
  static volatile boolean spinning;

  static void sleeper(int depth) {
    if (depth > 0) {
      sleeper(depth - 1);
    } else {
      while (!Thread.interrupted()) LockSupport.park();
    }
  }

  static void waiter() throws InterruptedException {
    synchronized (lock) {
      lock.wait();
    }
  }

  static synchronized void blocked() {}

  static void spinner() {
    for (spinning = true; spinning; ) continue;
  }

  public static void main(String[] args) throws Exception {
    Thread parked = startUntil(Thread.State.WAITING, () -> sleeper(2));
    Thread waiting = startUntil(Thread.State.WAITING, OtherStacks::waiter);
    Thread running = start("running", OtherStacks::spinner);
    await(() -> spinning);
    System.gc();
    showFrames("parked", parked.getStackTrace());
    showFrames("waiting", waiting.getStackTrace());
    showFrames("running", running.getStackTrace());
    show("unstarted", new Thread().getStackTrace().length);
    Thread entering;
    synchronized (OtherStacks.class) {
      entering = startUntil(Thread.State.BLOCKED, OtherStacks::blocked);
      showFrames("blocked", entering.getStackTrace());
    }
    Map<Thread, StackTraceElement[]> all = Thread.getAllStackTraces();
    show("all", Arrays.equals(all.get(parked), 0, 3, parked.getStackTrace(), 0, 3), all.get(running)[0].getMethodName());
    showFrames("the caller among all", all.get(Thread.currentThread()));
    spinning = false;
    parked.interrupt();
    synchronized (lock) {
      lock.notify();
    }
    joinAll(parked, waiting, running, entering);
    show("ended threads are not listed", Thread.getAllStackTraces().containsKey(parked));
  }
}
