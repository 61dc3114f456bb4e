package reflection;

import static support.Check.attempt;

import java.util.List;
import support.Loader;

/** Null-pointer messages where the class has no names for its locals, or the expression is hard to tell. */
public class NullSources {
  static final String SOURCE = """
      class public Bare, version 49
      method public static parameter (J[I)V, aload_2, arraylength, pop, return
      method public static overwritten (J[I)V, aconst_null, astore_2, aload_2, arraylength, pop, return
      method public static index (J[I)V, iconst_1, anewarray [I, iconst_0, istore_3, iload_3, aaload, arraylength, pop, return
      method public static swapped (J[I)V, lload_0, aload_2, dup_x2, pop, pop2, monitorenter, return
      method public static storedOnTheJump (J[I)V, aload_2, ifnonnull other, aconst_null, astore_2, goto end, other:, nop, end:, aload_2, arraylength, pop, return
      method public static storedOnTheFall (J[I)V, aload_2, ifnonnull end, aconst_null, astore_2, end:, aload_2, arraylength, pop, return
      """;

  static NullSources first;
  NullSources next = this;
  NullSources none;
  long wide;
  int[] numbers = {0};

  static int zero() { return 0; }

  static String nothing(StringBuilder builder, Object[] objects, List<?> list, long number) { return null; }

  public static void main(String[] args) {
    Loader loader = new Loader(SOURCE);
    for (String method : List.of("parameter", "overwritten", "index", "swapped", "storedOnTheJump", "storedOnTheFall")) {
      attempt(method, () -> loader.call("Bare." + method, 0L, null));
    }
    NullSources it = new NullSources();
    NullSources[][][][][][] deep = new NullSources[1][1][1][1][1][1];
    NullSources[] row = new NullSources[300];
    attempt("a long chain", () -> it.next.next.next.next.next.none.wide);
    attempt("many dimensions", () -> deep[0][0][0][0][0][0].wide);
    attempt("a call as index", () -> row[zero()].wide);
    attempt("a sum as index", () -> row[zero() + 1].wide);
    attempt("an element as index", () -> row[it.next.next.next.next.numbers[0]].wide);
    attempt("a short as index", () -> row[299].wide);
    attempt("a new object", () -> new NullSources().none.wide);
    attempt("either", () -> (args.length == 0 ? it.none : first).wide);
    attempt("a static field", () -> first.wide = 1);
    attempt("a cast", () -> ((String) (Object) it.none).length());
    attempt("a result", () -> nothing(null, null, null, 0).regionMatches(0, "", 0, 0));
    attempt("an array's method", () -> ((int[]) null).clone());
    attempt("made by the program", () -> new NullPointerException().getMessage());
  }
}
