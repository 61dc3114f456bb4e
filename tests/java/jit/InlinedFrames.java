package jit;

import static support.Check.show;
import static support.Check.showFrames;

import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import support.Check;
import support.Hot;

/** Whatever looks at a stack sees each inlined method as a frame of its own, with its line and its locks. */
public class InlinedFrames {
  static final class OuterLock {}
  static final class InnerLock {}

  static final Object OUTER = new OuterLock();
  static final Object INNER = new InnerLock();
  static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

  static final class Middle {
    synchronized int call(Check.Action action, int[] array, int divisor) throws Throwable {
      return inner(action, array, divisor) + 1;
    }

    static Class<?> caller() {
      return WALKER.getCallerClass();
    }

    static Class<?> lookup() {
      return MethodHandles.lookup().lookupClass();
    }
  }

  static final Middle MIDDLE = new Middle();

  static int inner(Check.Action action, int[] array, int divisor) throws Throwable {
    synchronized (INNER) {
      action.run();
    }
    return array[0] / divisor;
  }

  static int outer(Check.Action action, int[] array, int divisor) throws Throwable {
    synchronized (OUTER) {
      return MIDDLE.call(action, array, divisor);
    }
  }

  static void showTop(String label, Throwable thrown) {
    show(label, thrown, Thread.holdsLock(OUTER), Thread.holdsLock(MIDDLE), Thread.holdsLock(INNER));
    showFrames(label, Arrays.copyOf(thrown.getStackTrace(), 4));
  }

  static StackTraceElement[] own(StackTraceElement[] frames) {
    return Arrays.stream(frames)
        .filter(frame -> frame.getClassName().startsWith("jit."))
        .toArray(StackTraceElement[] ::new);
  }

  static void inspect(String label, Thread thread) {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.getId()}, true, false)[0];
    for (MonitorInfo monitor : info.getLockedMonitors()) {
      show(label, monitor.getClassName(), "locked in", monitor.getLockedStackFrame().getMethodName());
    }
    show(label, "waits for a lock of", info.getLockOwnerName());
  }

  public static void main(String[] args) throws Throwable {
    int[] one = {1};
    Hot.repeat(i -> outer(Hot.idle(i), one, 1));
    outer(() -> showFrames("trace", new Throwable().getStackTrace()), one, 1);
    outer(() -> WALKER.forEach(frame -> show("walk", frame.getMethodName(), frame.getByteCodeIndex())), one, 1);

    Semaphore gate = new Semaphore(0);
    Thread parked = Check.startUntil(Thread.State.WAITING, () -> outer(gate::acquire, one, 1));
    Check.await(gate::hasQueuedThreads);
    showFrames("parked", own(parked.getStackTrace()));
    inspect("parked", parked);
    gate.release();
    parked.join();

    Thread blocked;
    synchronized (INNER) {
      blocked = Check.startUntil(Thread.State.BLOCKED, () -> outer(Hot.idle(0), one, 1));
      inspect("blocked", blocked);
    }
    blocked.join();

    // The first failures leave compiled code, and the later ones have code of their own.
    for (int i = 0; i <= 3000; i++) {
      try {
        outer(Hot.idle(i), i % 1000 == 0 || i % 7 == 0 ? null : one, 1);
        outer(Hot.idle(i), one, i % 1000 == 1 || i % 11 == 0 ? 0 : 1);
      } catch (RuntimeException thrown) {
        if (i % 1000 < 2) showTop("failure " + i, thrown);
      }
    }

    Hot.repeat(i -> {
      if (Middle.lookup() != Middle.class || (i % 8 == 0 && Middle.caller() != InlinedFrames.class))
        show("wrong caller", i);
    });
  }
}
