package jit;

import static support.Check.show;
import static support.Check.start;
import static support.Check.startUntil;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.util.concurrent.Semaphore;
import support.Check;
import support.Hot;

/** Code that relied on a method having no override, or on a call site's target, notices the change in every frame. */
public class Invalidation {
  static class Own { int value() { return 1; } }
  static class OwnLate extends Own { int value() { return 2; } }
  static class Running { int value() { return 1; } }
  static class RunningLate extends Running { int value() { return 2; } }
  static class Parked { int value() { return 1; } }
  static class ParkedLate extends Parked { int value() { return 2; } }
  static class Blocked { int value() { return 1; } }
  static class BlockedLate extends Blocked { int value() { return 2; } }
  static class Throwing { int value() { return 1; } }
  static class ThrowingLate extends Throwing { int value() { return 2; } }

  static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
  static final MethodHandle THROUGH_SITE = SITE.dynamicInvoker();
  static final SwitchPoint SWITCH = new SwitchPoint();
  static final MethodHandle THROUGH_SWITCH =
      SWITCH.guardWithTest(MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, 2));
  static final Object LOCK = new Object();

  static Own own = new Own();
  static volatile Running running = new Running();
  static Parked parked = new Parked();
  static Blocked blocked = new Blocked();
  static Throwing throwing = new Throwing();
  static volatile int spins;

  static <T> T make(Class<T> base) throws ReflectiveOperationException {
    return base.cast(Class.forName(base.getName() + "Late").getDeclaredConstructor().newInstance());
  }

  static double aroundOwnLoad(Check.Action action, long wide, double real) throws Throwable {
    int[] local = {own.value(), 7};
    synchronized (LOCK) {
      action.run();
      local[1] += own.value() * 10;
    }
    return local[0] + local[1] * 10 + wide + real;
  }

  static int recurse(int depth, Check.Action action) throws Throwable {
    if (depth == 0) action.run();
    return (depth == 0 ? 0 : recurse(depth - 1, action)) * 10 + parked.value();
  }

  static double enter(double real) {
    int before = blocked.value();
    synchronized (LOCK) {
      return before * 10 + blocked.value() + real;
    }
  }

  static int aroundThrow(Check.Action action) throws Throwable {
    int before = throwing.value();
    try {
      action.run();
    } catch (IllegalStateException expected) {
      before += 100;
    }
    return before * 10 + throwing.value();
  }

  static int aroundSite(Check.Action action) throws Throwable {
    int before = (int) THROUGH_SITE.invokeExact();
    action.run();
    return before * 100 + (int) THROUGH_SITE.invokeExact();
  }

  /** Makes the change once a thread is spinning in compiled code, which only the change lets out. */
  static void whileSpinning(String label, Check.Action spin, Check.Action change) throws Throwable {
    spins = 0;
    Thread spinner = start("spinner", spin);
    Check.await(() -> spins > 3 * Hot.CALLS || spins < 0);
    change.run();
    spinner.join();
    show(label, "left its loop");
  }

  static void whileParked(Check.Action change, Check.IndexedAction first, Semaphore gate) throws Throwable {
    Thread waiter = start("waiter", () -> first.run(0));
    Check.await(gate::hasQueuedThreads);
    Check.awaitState(waiter, Thread.State.WAITING);
    // A collection may pack the stack away before the change, and must not free the code after it.
    System.gc();
    change.run();
    System.gc();
    System.gc();
    gate.release();
    waiter.join();
  }

  public static void main(String[] args) throws Throwable {
    Hot.repeat(i -> aroundOwnLoad(Hot.idle(i), i, i));
    show("loaded by its own callee", aroundOwnLoad(() -> own = make(Own.class), 1L << 40, 0.5), Thread.holdsLock(LOCK));

    whileSpinning("override", () -> {
      while (running.value() == 1) spins++;
    }, () -> running = make(Running.class));

    Semaphore gate = new Semaphore(0);
    Hot.repeat(i -> recurse(1, Hot.idle(i)));
    whileParked(() -> parked = make(Parked.class), i -> show("parked frames", recurse(6, gate::acquire)), gate);

    Hot.repeat(Invalidation::enter);
    Thread entering;
    synchronized (LOCK) {
      entering = startUntil(Thread.State.BLOCKED, () -> show("blocked on a lock", enter(0.25), Thread.holdsLock(LOCK)));
      blocked = make(Blocked.class);
    }
    entering.join();

    IllegalStateException failure = new IllegalStateException();
    Hot.repeat(i -> aroundThrow(i % 64 != 0 ? Hot.idle(i) : () -> {
      throw failure;
    }));
    show("thrown into", aroundThrow(() -> {
      throwing = make(Throwing.class);
      throw failure;
    }));

    Hot.repeat(i -> aroundSite(Hot.idle(i)));
    whileParked(() -> SITE.setTarget(MethodHandles.constant(int.class, 2)),
        i -> show("parked over a call site", aroundSite(gate::acquire)), gate);
    for (int target = 3; target < 10; target++) {
      MethodHandle next = MethodHandles.constant(int.class, target);
      for (int i = 0; i < 1500; i++) aroundSite(Hot.idle(i));
      show("changed by its own callee", aroundSite(() -> SITE.setTarget(next)));
    }

    whileSpinning("switch point", () -> {
      while ((int) THROUGH_SWITCH.invokeExact() == 1) spins++;
    }, () -> SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH}));
  }
}
