// options: -Xss256k
package exceptions;

import static java.lang.invoke.MethodType.methodType;
import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.start;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import support.Loader;

/** StackOverflowError can be caught wherever it strikes, and leaves locks and the thread usable. */
public class StackOverflows {
  static final Object lock = new Object();
  static int entered;
  static int unwound;

  static int plain(int depth) {
    return plain(depth + 1) + 1;
  }

  static double wideFrames(long a, double b, long c, double d, Object e) {
    return a + (b + (c + (d + wideFrames(c, d, a, b, e))));
  }

  static synchronized void holdingLocks() {
    synchronized (lock) {
      synchronized (new Object()) {
        holdingLocks();
      }
    }
  }

  static void withFinally() {
    entered++;
    try {
      withFinally();
    } finally {
      unwound++;
    }
  }

  static void reflectively(Method self) throws Throwable {
    try {
      self.invoke(null, self);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    }
  }

  static void byHandle(MethodHandle self) throws Throwable {
    self.invokeExact(self);
  }

  static class Endless {
    final Endless next = new Endless();
  }

  static int collectAtTheBottom(int[] kept) {
    try {
      return collectAtTheBottom(new int[] {kept[0]});
    } catch (StackOverflowError e) {
      System.gc(); // Overflows again, until a frame has room for it.
      return kept[0];
    }
  }

  static void overflowEveryWay() throws Throwable {
    attempt("plain", () -> plain(0));
    attempt("wide frames", () -> wideFrames(1, 2, 3, 4, lock));
    attempt("constructor", () -> new Endless());
    attempt("locks", () -> holdingLocks());
    show("still held", Thread.holdsLock(lock), Thread.holdsLock(StackOverflows.class));
    attempt("finally", () -> withFinally());
    show("every finally ran", entered == unwound, entered > 500);
    show("collection on a full stack", collectAtTheBottom(new int[] {42}));

    Method method = StackOverflows.class.getDeclaredMethod("reflectively", Method.class);
    // Enough failing calls for the library to generate its accessor now, while there is stack to do it on.
    for (int i = 0; i < 20; i++) {
      try {
        method.invoke(null, (Object) null);
      } catch (InvocationTargetException expected) {
        continue;
      }
    }
    attempt("reflection", () -> reflectively(method));
    MethodHandle handle =
        MethodHandles.lookup().findStatic(StackOverflows.class, "byHandle", methodType(void.class, MethodHandle.class));
    attempt("method handle", () -> byHandle(handle));
    try {
      plain(0);
    } catch (StackOverflowError e) {
      show("trace", e.getStackTrace().length, e.getStackTrace()[0], e.getStackTrace()[1]);
    }
  }

  public static void main(String[] args) throws Throwable {
    overflowEveryWay();
    start("second", StackOverflows::overflowEveryWay).join();
  }
}
