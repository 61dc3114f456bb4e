// options: -Djdk.reflect.useNativeAccessorOnly=true
package reflection;

import static support.Check.attempt;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

/** The messages of reflective calls that the VM makes itself, which later JDKs ask of it only under the option above. */
public class NativeAccessors {
  abstract static class Abstract {}

  NativeAccessors(double number) {}

  String join(long number, String text) {
    return number + text;
  }

  public static void main(String[] args) throws Exception {
    Method join = NativeAccessors.class.getDeclaredMethod("join", long.class, String.class);
    Constructor<?> constructor = NativeAccessors.class.getDeclaredConstructor(double.class);
    Object receiver = constructor.newInstance('a');
    attempt("widened", () -> join.invoke(receiver, (byte) -1, null));
    attempt("too few", () -> join.invoke(receiver, 1L));
    attempt("narrowed", () -> join.invoke(receiver, 1.0, ""));
    attempt("not a wrapper", () -> join.invoke(receiver, "", ""));
    attempt("null for a primitive", () -> join.invoke(receiver, null, ""));
    attempt("wrong class", () -> join.invoke(receiver, 1L, 1L));
    attempt("wrong receiver", () -> join.invoke("", 1L, ""));
    attempt("no arguments", () -> constructor.newInstance((Object[]) null));
    attempt("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
  }
}
