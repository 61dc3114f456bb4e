package exceptions;

import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;

import java.lang.reflect.Array;

/** The text of the exceptions that the VM itself throws. */
public class Messages {
  static class Local {
    Object copy() throws CloneNotSupportedException { return clone(); }
  }

  static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
    attempt("arraycopy", () -> System.arraycopy(from, fromIndex, to, toIndex, length));
  }

  static void copies() {
    for (Object array : new Object[] {new int[4], new String[4]}) {
      copy(array, -1, array, 0, 1);
      copy(array, 0, array, -2, 1);
      copy(array, 0, array, 0, -3);
      copy(array, 2, array, 0, 3);
      copy(array, 0, array, 3, 2);
      copy(array, Integer.MAX_VALUE, array, 0, Integer.MAX_VALUE);
      copy(array, 4, array, 4, 0);
      copy(array, 5, array, 0, 0);
      copy(array, 0, new long[4], 0, 0);
      copy(array, 0, "text", 0, 0);
      copy("text", 0, array, 0, 0);
    }
    copy(new byte[1], 0, new Object[1], 0, 1);
    copy(new Integer[] {1}, 0, new String[1], 0, 1);
    String[] partial = new String[4];
    copy(new Object[] {"a", null, 3, "d"}, 0, partial, 0, 4);
    show("copied before the mismatch", (Object) partial);
    outcome("null source", () -> System.arraycopy(null, 0, partial, 0, 0));
  }

  public static void main(String[] args) {
    int zero = args.length;
    for (int index : new int[] {-1, 2, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
      attempt("load", () -> (new long[2])[index]);
      attempt("store", () -> (new byte[2])[index] = 1);
      attempt("bounds come before the store check", () -> ((Object[]) new String[2])[index] = 1);
    }
    attempt("store check", () -> ((Object[]) new String[1])[0] = 1);
    attempt("store check of an array", () -> ((Object[]) new int[1][])[0] = new long[0]);
    attempt("int division", () -> 1 / zero);
    attempt("int remainder", () -> 1 % zero);
    attempt("long division", () -> 1L / zero);
    attempt("long remainder", () -> 1L % zero);
    attempt("negative size", () -> new int[zero - 1]);
    attempt("negative size of references", () -> new String[Integer.MIN_VALUE]);
    attempt("negative inner size", () -> new int[0][zero - 3]);
    attempt("negative size by reflection", () -> Array.newInstance(int.class, -4));
    for (Object o : new Object[] {1, new Local(), new int[0], new Local[0][]}) {
      attempt("cast to a library class", () -> (String) o);
      attempt("cast to a class of ours", () -> (Messages) o);
    }
    attempt("clone", () -> new Local().copy());
    attempt("forName", () -> Class.forName("no.such.Type"));
    attempt("notify", () -> new Object().notify());
    attempt("wait", () -> new Object().wait());
    attempt("negative sleep", () -> Thread.sleep(-1));
    copies();
  }
}
