// options: -Xss256k
package jit;

import static support.Check.show;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import support.Check;
import support.Hot;
import support.Loader;

/** Compiled frames, alone or among interpreted ones, overflow the stack in an orderly way, again and again. */
public class Overflows {
  static final Object LOCK = new Object();
  static final MethodHandle HANDLE;
  static int entered;
  static int left;
  static Object escaped;

  static {
    try {
      HANDLE = MethodHandles.lookup().findStatic(
          Overflows.class, "throughHandle", MethodType.methodType(int.class, int.class));
    } catch (ReflectiveOperationException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  static int plain(int depth) {
    return depth == 0 ? 0 : plain(depth - 1) + 1;
  }

  static double wide(int depth, long a, double b, long c, double d, long e, double f, long g, double h, Object i) {
    return depth == 0 ? b : wide(depth - 1, c, d, e, f, g, h, a, b, i) + a + b + c + d + e + f + g + h;
  }

  static int throughHandle(int depth) throws Throwable {
    return depth == 0 ? 0 : (int) HANDLE.invokeExact(depth - 1) + 1;
  }

  static synchronized void locking(int depth) {
    synchronized (LOCK) {
      entered++;
      try {
        if (depth != 0) locking(depth - 1);
      } finally {
        left++;
      }
    }
  }

  /** The deepest frames catch the error, and go on with an object that was never allocated. */
  static int catching(int depth) {
    int[] local = {depth, 1};
    try {
      return depth == 0 ? 1 : catching(depth - 1);
    } catch (StackOverflowError expected) {
      escaped = local;
      return local[0] == depth ? local[1] : -1;
    }
  }

  /** Takes a new path in every frame on the way back, with the stack still nearly full. */
  static int trapping(int depth) {
    int below;
    try {
      below = depth == 0 ? 0 : trapping(depth - 1);
    } catch (StackOverflowError expected) {
      return -1;
    }
    return below < 0 ? Math.max(below - 1, -5) : below;
  }

  /** The other half is in a method that the compiler refuses. */
  public static void mixed(Runnable other) {
    if (--entered != 0) other.run();
  }

  static void overflow(String label, Check.IndexedAction recursion) throws Throwable {
    for (int i = 0; i < Hot.CALLS / 10; i++) recursion.run(10);
    for (int i = 0; i < 3; i++) Check.outcome(label, () -> recursion.run(-1));
    Check.outcome(label, () -> recursion.run(100));
  }

  public static void main(String[] args) throws Throwable {
    overflow("plain", Overflows::plain);
    overflow("wide", depth -> wide(depth, 1, 2, 3, 4, 5, 6, 7, 8, LOCK));
    overflow("handle", Overflows::throughHandle);
    overflow("locking", Overflows::locking);
    show("balance", entered - left, Thread.holdsLock(LOCK), Thread.holdsLock(Overflows.class));
    overflow("catching", depth -> left = catching(depth));
    show("caught", catching(-1), escaped != null);
    overflow("trapping", Overflows::trapping);
    show("trapped", trapping(-1));

    Runnable other = (Runnable) new Loader("""
        class public Other, version 49, implements java/lang/Runnable, constructor
        method public run ()V
          jsr routine, return
          routine:, astore_1, aload_0, invokestatic jit/Overflows.mixed:(Ljava/lang/Runnable;)V, ret 1
        """).loadClass("Other").getConstructor().newInstance();
    overflow("mixed", depth -> {
      entered = depth;
      mixed(other);
    });
  }
}
