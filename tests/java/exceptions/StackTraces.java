package exceptions;

import static java.lang.invoke.MethodType.methodType;
import static support.Check.show;

import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.stream.Stream;
import support.Check;
import support.Loader;

/** Frames, lines and modules in stack traces and StackWalker, and the frames that are left out. */
public class StackTraces {
  static class Custom extends IllegalStateException {
    Custom(Throwable cause) { super("custom", cause); }

    @Override
    public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
  }

  static class Initialiser {
    static final Throwable MADE = new Throwable("in an initialiser");
    final Throwable made = new Throwable("in a constructor");
  }

  static int divide(int divisor) {
    return Math.abs(1)
        / divisor;
  }

  static Throwable deep(int depth) {
    return depth == 0 ? new Throwable() : deep(depth - 1);
  }

  static void trace(Check.Action action) {
    try {
      action.run();
    } catch (Throwable thrown) {
      System.gc();
      thrown.printStackTrace(System.out);
    }
  }

  static void walk() {
    StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    show("caller", walker.getCallerClass());
    walker.forEach(frame -> show("frame", frame, frame.getByteCodeIndex(), frame.getMethodType()));
  }

  static long countFrames(int depth) {
    return depth == 0 ? StackWalker.getInstance().walk(Stream::count) : countFrames(depth - 1);
  }

  public static void main(String[] args) throws Exception {
    trace(() -> divide(0));
    trace(() -> List.of(0).forEach(StackTraces::divide));
    trace(() -> System.arraycopy(args, 0, args, 0, 1));
    trace(() -> StackTraces.class.getDeclaredMethod("divide", int.class).invoke(null, 0));
    trace(() -> MethodHandles.lookup().findStatic(StackTraces.class, "divide", methodType(int.class, int.class))
        .invoke(0));
    trace(() -> new Loader("class public Bare, method public static run ()I, iconst_0, dup, idiv, ireturn")
        .call("Bare.run"));
    Custom custom = new Custom(deep(2));
    custom.addSuppressed(Initialiser.MADE);
    custom.addSuppressed(new Initialiser().made);
    custom.printStackTrace(System.out);
    show("refilled", (Object) custom.fillInStackTrace().getStackTrace());
    show("depth limit", deep(1000).getStackTrace().length, deep(2000).getStackTrace().length);
    show("current thread", (Object) Thread.currentThread().getStackTrace());
    StackTraces.class.getDeclaredMethod("walk").invoke(null);
    show("walked in several batches", countFrames(300));
  }
}
