package management;

import static support.Check.await;
import static support.Check.show;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import support.Check;

/** Cycles of monitors, of java.util.concurrent's locks, and of both. */
public class Deadlocks {
  static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

  static void holding(Object lock, Runnable action) {
    if (lock instanceof ReentrantLock reentrant) {
      reentrant.lock();
      action.run();
    } else {
      synchronized (lock) {
        action.run();
      }
    }
  }

  /** Each thread takes one lock, and then the next thread's. */
  static void cycle(String name, Object... locks) {
    AtomicInteger ready = new AtomicInteger();
    for (int i = 0; i < locks.length; i++) {
      Object own = locks[i];
      Object next = locks[(i + 1) % locks.length];
      startDaemon(name + i, () -> holding(own, () -> {
        ready.incrementAndGet();
        await(() -> ready.get() == locks.length);
        holding(next, () -> {});
      }));
    }
  }

  static Thread startDaemon(String name, Check.Action body) {
    Thread thread = Check.thread(name, 0, body);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void report(String label, long[] ids) {
    ThreadInfo[] infos = BEAN.getThreadInfo(ids);
    show(label, Arrays.stream(infos).map(info -> info.getThreadName() + ">" + info.getLockOwnerName()).sorted().toList());
  }

  public static void main(String[] args) {
    Object contended = new Object();
    cycle("monitors", contended, new Object(), new Object());
    cycle("locks", new ReentrantLock(), new ReentrantLock());
    cycle("mixed", new ReentrantLock(), new Object());
    await(() -> BEAN.findDeadlockedThreads() != null && BEAN.findDeadlockedThreads().length == 7);
    report("all", BEAN.findDeadlockedThreads());
    report("monitors only", BEAN.findMonitorDeadlockedThreads());
    Check.awaitState(startDaemon("bystander", () -> holding(contended, () -> {})), Thread.State.BLOCKED);
    report("with a bystander", BEAN.findMonitorDeadlockedThreads());
  }
}
