package management;

import static support.Check.await;
import static support.Check.show;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import support.Check;

/** A thread's CPU time grows while it computes, whoever asks, and not while it waits. */
public class CpuTimes {
  static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  static final long WORK = 5_000_000;
  static volatile boolean spinning;

  static void compute() {
    long start = BEAN.getCurrentThreadCpuTime();
    await(() -> BEAN.getCurrentThreadCpuTime() - start >= WORK);
  }

  public static void main(String[] args) throws Exception {
    show("supported", BEAN.isThreadCpuTimeSupported(), BEAN.isCurrentThreadCpuTimeSupported(),
        BEAN.isThreadCpuTimeEnabled());
    if (!BEAN.isThreadCpuTimeSupported()) return;

    // This thread is already running at the first request, and never gives way.
    CountDownLatch latch = new CountDownLatch(1);
    Thread busy = Check.start("busy", () -> {
      spinning = true;
      while (spinning) {}
      latch.await();
    });
    await(() -> spinning);
    await(() -> BEAN.getThreadCpuTime(busy.getId()) >= WORK);
    spinning = false;
    Check.awaitState(busy, Thread.State.WAITING);

    long before = BEAN.getThreadCpuTime(busy.getId());
    compute();
    long[] times = BEAN.getThreadCpuTime(new long[] {busy.getId(), Thread.currentThread().getId(), Long.MAX_VALUE});
    show("waiting, computing, unknown", times[0] >= before && times[0] - before < WORK / 2, times[1] >= WORK, times[2]);
    show("user", BEAN.getCurrentThreadUserTime() >= 0, BEAN.getThreadUserTime(new long[] {busy.getId()})[0] >= 0);

    BEAN.setThreadCpuTimeEnabled(false);
    show("disabled", BEAN.getCurrentThreadCpuTime(), BEAN.getThreadCpuTime(busy.getId()));
    BEAN.setThreadCpuTimeEnabled(true);
    latch.countDown();
    busy.join();
    await(() -> BEAN.getThreadCpuTime(busy.getId()) == -1);
    show("enabled", BEAN.getCurrentThreadCpuTime() >= times[1]);
  }
}
