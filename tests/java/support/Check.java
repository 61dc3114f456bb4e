package support;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** Prints observations for the runner to compare, and waits for conditions without sleeping. */
public final class Check {
  public interface Action {
    void run() throws Throwable;
  }

  public interface Expression {
    Object evaluate() throws Throwable;
  }

  public interface IndexedAction {
    void run(int index) throws Throwable;
  }

  private static volatile Object garbage;

  private Check() {}

  public static void show(String label, Object... values) {
    String list = Arrays.deepToString(values);
    System.out.println(label + ": " + list.substring(1, list.length() - 1));
  }

  /** Prints another thread's frames, but for lambda classes, which HotSpot lists under names that hold addresses. */
  public static void showFrames(String label, StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      if (frame.getClassName().contains("$$Lambda")) continue;
      show(label, frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber());
    }
  }

  /** Prints the value, or the exception with its message. */
  public static void attempt(String label, Expression expression) {
    try {
      show(label, expression.evaluate());
    } catch (Throwable thrown) {
      show(label, thrown);
    }
  }

  public static void attempt(String label, Action action) {
    attempt(label, completing(action));
  }

  /** Prints the value, or only the class of the exception, for messages that describe HotSpot's insides. */
  public static void outcome(String label, Expression expression) {
    try {
      show(label, expression.evaluate());
    } catch (InvocationTargetException wrapper) {
      show(label, "target threw " + wrapper.getCause().getClass().getName());
    } catch (Throwable thrown) {
      show(label, thrown.getClass().getName());
    }
  }

  public static void outcome(String label, Action action) {
    outcome(label, completing(action));
  }

  private static Expression completing(Action action) {
    return () -> {
      action.run();
      return "completed";
    };
  }

  /** An unstarted thread whose failure ends the whole program, so that nobody waits for it in vain. */
  public static Thread thread(String name, long stackSize, Action body) {
    return new Thread(null, () -> {
      try {
        body.run();
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        Runtime.getRuntime().halt(99);
      }
    }, name, stackSize);
  }

  public static Thread start(String name, Action body) {
    Thread thread = thread(name, 0, body);
    thread.start();
    return thread;
  }

  /** Starts a thread and returns once it is in the given state. */
  public static Thread startUntil(Thread.State state, Action body) {
    Thread thread = start("waiter", body);
    awaitState(thread, state);
    return thread;
  }

  public static void inParallel(int count, IndexedAction body) throws InterruptedException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      threads[i] = start("parallel-" + i, () -> body.run(index));
    }
    joinAll(threads);
  }

  public static void joinAll(Thread... threads) throws InterruptedException {
    for (Thread thread : threads) thread.join();
  }

  public static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) Thread.yield();
  }

  public static void awaitState(Thread thread, Thread.State state) {
    await(() -> thread.getState() == state);
  }

  /** Allocates garbage, which under stress makes collections at this point of the caller. */
  public static void churn(int kilobytes) {
    for (int i = 0; i < kilobytes; i++) garbage = new byte[1008];
  }
}
