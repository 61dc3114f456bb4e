package reflection;

import static support.Check.attempt;
import static support.Check.churn;
import static support.Check.show;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** StackWalker, and who counts as the caller of a caller-sensitive method. */
public class StackWalks {
  static final StackWalker WITH_CLASSES = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

  public static class Callee {
    public static Class<?> caller() {
      return WITH_CLASSES.getCallerClass();
    }
  }

  static Object descend(int depth, Supplier<Object> bottom) {
    return depth == 0 ? bottom.get() : descend(depth - 1, bottom);
  }

  public static List<String> methods(StackWalker walker) {
    return walker.walk(frames -> frames.map(StackFrame::getMethodName).toList());
  }

  static long hiddenFrames(StackWalker walker) {
    return walker.walk(frames -> frames.filter(frame -> frame.getClassName().contains("$$Lambda")).count());
  }

  public static void main(String[] args) throws Throwable {
    List<StackFrame> kept = WITH_CLASSES.walk(Stream::toList);
    churn(600);
    for (StackFrame frame : kept) {
      show("frame", frame, frame.getDeclaringClass(), frame.getMethodType(), frame.getDescriptor(),
          frame.getByteCodeIndex(), frame.getFileName(), frame.getLineNumber(), frame.isNativeMethod());
    }
    for (int depth : new int[] {0, 1, 2, 3, 4, 5, 6, 30, 500}) {
      show("depth " + depth, descend(depth, () -> WITH_CLASSES.walk(Stream::count)));
    }
    show("nested", descend(20, () -> WITH_CLASSES.walk(frames -> frames.map(frame -> methods(WITH_CLASSES).get(0)).count())));
    show("hidden", descend(1, () -> hiddenFrames(WITH_CLASSES)),
        descend(1, () -> hiddenFrames(StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES))));

    Method methods = StackWalks.class.getMethod("methods", StackWalker.class);
    show("without reflection", methods.invoke(null, WITH_CLASSES));
    show("with reflection", methods.invoke(null, StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES)));
    attempt("closed", () -> WITH_CLASSES.walk(frames -> frames).count());
    attempt("no classes", () -> StackWalker.getInstance().walk(Stream::findFirst).get().getDeclaringClass());

    show("caller", Callee.caller(), Callee.class.getMethod("caller").invoke(null),
        MethodHandles.lookup().findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
    attempt("a lambda's caller", () -> WITH_CLASSES.getCallerClass());
    Method lookup = MethodHandles.class.getMethod("lookup");
    for (int call = 0; call < 20; call++) {
      Class<?> caller = ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass();
      if (call == 0 || caller != StackWalks.class) show("sensitive through reflection", caller);
    }
  }
}
