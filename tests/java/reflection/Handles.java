// options: --add-opens java.base/java.lang.invoke=ALL-UNNAMED
package reflection;

import static java.lang.invoke.MethodType.methodType;
import static support.Check.attempt;
import static support.Check.outcome;
import static support.Check.show;
import static support.Check.start;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Each kind of direct method handle, the combinators, and call sites that change. */
public class Handles {
  static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  static long shared = 7;
  private String label;

  abstract static class Heir implements Runnable {}

  Handles(String label) { this.label = label; }

  @Override public String toString() { return "handles " + label; }
  @Override public boolean equals(Object other) { return true; }
  @Override public int hashCode() { return 0; }

  private static double mix(int i, long j, Object o, double d) {
    System.gc();
    return i + j + o.toString().length() + d;
  }

  static MethodHandle direct() throws Throwable {
    MethodHandle mix = LOOKUP.findStatic(Handles.class, "mix",
        methodType(double.class, int.class, long.class, Object.class, double.class));
    MethodHandle constructor = LOOKUP.findConstructor(Handles.class, methodType(void.class, String.class));
    Handles made = (Handles) constructor.invokeExact("a");
    show("static", (double) mix.invokeExact(1, 1L << 40, (Object) made, 0.5), LOOKUP.revealDirect(mix));
    LOOKUP.findSetter(Handles.class, "label", String.class).invokeExact(made, "b");
    show("virtual", (String) LOOKUP.findVirtual(Object.class, "toString", methodType(String.class))
        .invokeExact((Object) made));
    show("special", (boolean) LOOKUP.findSpecial(Object.class, "equals", methodType(boolean.class, Object.class),
        Handles.class).invokeExact(made, (Object) ""));
    outcome("special but abstract", () -> MethodHandles.privateLookupIn(Heir.class, LOOKUP)
        .findSpecial(Runnable.class, "run", methodType(void.class), Heir.class));
    MethodHandle length = LOOKUP.findVirtual(CharSequence.class, "length", methodType(int.class));
    show("interface", (int) length.invokeExact((CharSequence) "four"), length.invoke(new StringBuilder("xy")));
    show("static field", (long) LOOKUP.findStaticGetter(Handles.class, "shared", long.class).invokeExact());
    show("unreflected", (int) LOOKUP.unreflect(Math.class.getMethod("abs", int.class)).invokeExact(-3));
    show("reflected", MethodHandles.reflectAs(Method.class, length));
    attempt("inexact", () -> (long) length.invokeExact("four"));
    outcome("null receiver", () -> (int) length.invokeExact((CharSequence) null));
    outcome("no such method", () -> LOOKUP.findStatic(Handles.class, "mix", methodType(void.class)));
    outcome("no such field", () -> LOOKUP.findGetter(Handles.class, "label", int.class));
    outcome("not static", () -> LOOKUP.findStatic(Handles.class, "toString", methodType(String.class)));
    outcome("private", () -> MethodHandles.publicLookup().findGetter(Handles.class, "label", String.class));
    return mix;
  }

  static void combinators(MethodHandle mix) throws Throwable {
    show("converted", mix.invokeWithArguments('a', 2, "abc", 0.25f));
    show("bound", (double) MethodHandles.insertArguments(mix, 0, 1, 2L, "x").invokeExact(0.5));
    MethodHandle parse = LOOKUP.findStatic(Integer.class, "parseInt", methodType(int.class, String.class));
    MethodHandle fallback = MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, Exception.class);
    MethodHandle lenient = MethodHandles.catchException(parse, Exception.class, fallback);
    MethodHandle isEmpty = LOOKUP.findVirtual(String.class, "isEmpty", methodType(boolean.class));
    MethodHandle guarded = MethodHandles.guardWithTest(isEmpty, MethodHandles.empty(parse.type()), lenient);
    show("guarded", (int) guarded.invokeExact(""), (int) guarded.invokeExact("12"), (int) guarded.invokeExact("x"));
    int sum = 0;
    // The library recompiles a handle's form for that handle alone once it has been called 127 times.
    for (int i = 0; i < 300; i++) sum += (int) guarded.invokeExact("2");
    show("hot", sum);
    show("varargs", LOOKUP.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class)).invoke(1, "b"));
  }

  static void callSite(CallSite site) throws Throwable {
    MethodHandle invoker = site.dynamicInvoker();
    outcome("unset target", () -> (int) invoker.invokeExact());
    for (int value = 1; value <= 2; value++) {
      MethodHandle target = MethodHandles.constant(int.class, value);
      start("setter", () -> site.setTarget(target)).join();
      show(site.getClass().getSimpleName(), (int) invoker.invokeExact());
    }
  }

  static void intrinsic() throws Exception {
    Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
    trusted.setAccessible(true);
    MethodHandle linker = ((MethodHandles.Lookup) trusted.get(null)).findStatic(MethodHandle.class, "linkToStatic",
        methodType(Object.class, Object.class, Class.forName("java.lang.invoke.MemberName")));
    show("linker", linker, linker.isVarargsCollector());
  }

  public static void main(String[] args) throws Throwable {
    intrinsic();
    combinators(direct());
    callSite(new MutableCallSite(methodType(int.class)));
    callSite(new VolatileCallSite(methodType(int.class)));
    SwitchPoint point = new SwitchPoint();
    MethodHandle switched =
        point.guardWithTest(MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, 2));
    show("valid switch point", (int) switched.invokeExact());
    SwitchPoint.invalidateAll(new SwitchPoint[] {point});
    show("invalid switch point", (int) switched.invokeExact());
  }
}
