package management;

import static support.Check.await;
import static support.Check.awaitState;
import static support.Check.outcome;
import static support.Check.show;

import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import support.Check;

/** What ThreadMXBean says of threads that hold and await each kind of lock. */
public class ThreadBean {
  static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

  static class Outer {}

  static class Inner {
    boolean done;

    synchronized void awaitDone() throws InterruptedException {
      while (!done) wait();
    }
  }

  static synchronized void holdAll(Outer outer, Inner inner, ReentrantLock lock) throws InterruptedException {
    lock.lock();
    synchronized (outer) {
      synchronized (outer) {
        inner.awaitDone();
      }
    }
    lock.unlock();
  }

  static void describe(Thread thread) {
    ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
    show(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(),
        info.isDaemon(), info.isSuspended(), info.getBlockedTime(), info.getStackTrace()[0]);
    for (MonitorInfo monitor : info.getLockedMonitors()) {
      show("  monitor", monitor.getClassName(), monitor.getLockedStackDepth(), monitor.getLockedStackFrame());
    }
    for (LockInfo lock : info.getLockedSynchronizers()) show("  synchronizer", lock.getClassName());
  }

  static Thread start(String name, Thread.State state, Check.Action body) {
    Thread thread = Check.start(name, body);
    awaitState(thread, state);
    return thread;
  }

  public static void main(String[] args) throws Exception {
    BEAN.resetPeakThreadCount();
    int live = BEAN.getThreadCount();
    int daemons = BEAN.getDaemonThreadCount();
    long started = BEAN.getTotalStartedThreadCount();
    show("at first", live - daemons, BEAN.getPeakThreadCount() - live, BEAN.getAllThreadIds().length - live);

    Outer outer = new Outer();
    Inner inner = new Inner();
    ReentrantLock lock = new ReentrantLock();
    CountDownLatch latch = new CountDownLatch(1);
    Thread holder = start("holder", Thread.State.WAITING, () -> holdAll(outer, inner, lock));
    Thread blocked = start("blocked", Thread.State.BLOCKED, () -> {
      synchronized (outer) {}
    });
    Thread parked = start("parked", Thread.State.WAITING, lock::lock);
    Thread latched = start("latched", Thread.State.WAITING, latch::await);
    Thread[] threads = {holder, blocked, parked, latched};
    for (Thread thread : threads) describe(thread);
    show("counts", BEAN.getThreadInfo(blocked.getId()).getBlockedCount() > 0,
        BEAN.getThreadInfo(holder.getId()).getWaitedCount(), BEAN.getThreadInfo(parked.getId()).getWaitedCount() > 0);
    show("depths", BEAN.getThreadInfo(holder.getId()).getStackTrace().length,
        BEAN.getThreadInfo(holder.getId(), 2).getStackTrace().length,
        BEAN.getThreadInfo(new long[] {holder.getId()}, true, false, 2)[0].getLockedMonitors().length);
    show("all", Arrays.stream(BEAN.dumpAllThreads(true, true)).filter(info -> !info.isDaemon())
        .map(ThreadInfo::getThreadName).sorted().toList());
    show("no deadlock", BEAN.findDeadlockedThreads(), BEAN.findMonitorDeadlockedThreads());

    synchronized (inner) {
      inner.done = true;
      inner.notify();
    }
    latch.countDown();
    Check.joinAll(threads);
    await(() -> BEAN.getThreadCount() == live);
    show("at last", BEAN.getPeakThreadCount() - live, BEAN.getTotalStartedThreadCount() - started,
        BEAN.getThreadInfo(holder.getId()));
    outcome("bad id", () -> BEAN.getThreadInfo(0));
  }
}
