package exceptions;

import static support.Check.attempt;

import java.util.List;
import java.util.Objects;
import support.Loader;

/** A NullPointerException's message names the failed action and the expression that was null. */
public class HelpfulNullPointers {
  static HelpfulNullPointers shared;
  HelpfulNullPointers next;
  long[][] grid = new long[2][];
  int count;

  static String nothing(int number, Object[] objects) {
    return null;
  }

  int throughThis() {
    return next.count;
  }

  public static void main(String[] args) {
    HelpfulNullPointers node = new HelpfulNullPointers();
    List<String> list = null;
    Integer boxed = null;
    RuntimeException exception = null;
    int index = args.length;
    attempt("static field", () -> shared.count);
    attempt("field", () -> node.next.count = 1);
    attempt("this", () -> node.throughThis());
    attempt("element", () -> node.grid[1][0]);
    attempt("element by variable", () -> node.grid[index][0] = 1);
    attempt("element by expression", () -> node.grid[index + 1].length);
    attempt("interface call", () -> list.add(0, ""));
    attempt("result", () -> nothing(1, args).length());
    attempt("unboxing", () -> boxed + 1);
    attempt("cast", () -> ((String) (Object) list).isEmpty());
    attempt("two sources", () -> (index == 0 ? shared : node).count);
    attempt("throw", () -> {
      throw exception;
    });
    attempt("lock", () -> {
      synchronized (shared) {
        return 0;
      }
    });
    attempt("explicit", () -> Objects.requireNonNull(null));
    attempt("from a native method", () -> System.arraycopy(null, 0, null, 0, 0));
    Loader unnamed = new Loader("""
        class public Unnamed
        method public static parameter (J[I)I, aload_2, arraylength, ireturn
        method public static local ()I, aconst_null, astore_3, aload_3, arraylength, ireturn
        method public static constant ()I, aconst_null, iconst_0, baload, ireturn
        """);
    attempt("unnamed parameter", () -> unnamed.call("Unnamed.parameter", 0L, null));
    attempt("unnamed local", () -> unnamed.call("Unnamed.local"));
    attempt("constant", () -> unnamed.call("Unnamed.constant"));
  }
}
