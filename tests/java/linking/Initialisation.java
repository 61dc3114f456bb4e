package linking;

import static support.Check.outcome;
import static support.Check.show;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** JVMS 5.5 on one thread: what triggers initialisation, its order, recursion and failure. */
public class Initialisation {
  static int note(String what) {
    System.out.println("  initialising " + what);
    return 1;
  }

  interface Bare { int BARE = note("Bare"); }
  interface Top { int TOP = note("Top"); default void top() {} }
  interface Middle extends Top { int MIDDLE = note("Middle"); }
  interface Side { int SIDE = note("Side"); default void side() {} }
  interface Above { int ABOVE = note("Above"); default void above() {} }
  interface Below extends Above { int BELOW = note("Below"); }
  static class Root { static int inherited = note("Root"); }
  static class Parent extends Root { static { note("Parent"); } }
  static class Child extends Parent implements Bare, Middle, Side { static { note("Child"); } }

  static class Untouched {
    static final String CONSTANT = "constant";
    static { note("Untouched"); }
  }

  static class Written { static int field = note("Written"); }
  static class Called { static { note("Called"); } static void call(int argument) {} }
  static class Handled { static int field = note("Handled"); }
  static class Hen { static int seen = Egg.seen + 1; }
  static class Egg { static int seen = Hen.seen + 10; }

  static class Failing {
    static int field = 1;

    static {
      // This links the instruction in read(), which must still fail once the class is erroneous.
      if (read() == 1) throw new IllegalStateException("no");
    }

    static int read() { return field; }
  }

  static class FailingChild extends Failing {}
  static class ThrowsError { static { if (note("ThrowsError") == 1) throw new AssertionError("as it is"); } }

  static void reportFailure(String label, Runnable use) {
    try {
      use.run();
    } catch (Error e) {
      show(label, e, e.getCause() == null ? null : e.getCause().getClass());
    }
  }

  public static void main(String[] args) throws Throwable {
    Object other = "";
    show("passive uses", Untouched.CONSTANT, Untouched.class, new Untouched[1], other instanceof Untouched,
        Class.forName(Untouched.class.getName(), false, Untouched.class.getClassLoader()).getDeclaredFields().length);
    show("inherited field", Child.inherited);
    show("new", new Child().getClass());
    show("interface field", Child.BARE, Below.BELOW);
    show("putstatic", Written.field = 5, Written.field);
    Called.call(note("the argument first"));
    MethodHandle getter = MethodHandles.lookup().findStaticGetter(Handled.class, "field", int.class);
    show("handle made", getter);
    show("handle called", (int) getter.invokeExact());
    show("forName", Class.forName(Untouched.class.getName()));
    show("cycle", Hen.seen, Egg.seen);
    for (int i = 0; i < 2; i++) {
      reportFailure("exception", () -> Failing.read());
      reportFailure("error", () -> new ThrowsError());
    }
    outcome("child of a failed class", () -> new FailingChild());
  }
}
