package linking;

import static support.Check.outcome;
import static support.Check.show;

import support.Loader;

/** Which method a call selects (JVMS 5.4.6) in hierarchies that javac would reject. */
public class MethodSelection {
  static final String INTERFACES = """
      class public interface One, method public m ()I, iconst_1, ireturn
      class public interface Two, method public m ()I, iconst_2, ireturn
      class public interface Refined, implements One, method public m ()I, iconst_3, ireturn
      class public interface Withdrawn, implements One, method public abstract m ()I
      class public interface Unrelated, method public abstract m ()I
      class public interface Static, method public static m ()I, iconst_4, ireturn
      class public interface Private, method private m ()I, iconst_5, ireturn
      """;
  static final String BASE = "class public p/Base, constructor, method m ()I, iconst_1, ireturn, "
      + "method public static call (Lp/Base;)I, aload_0, invokevirtual p/Base.m:()I, ireturn\n";

  static Loader implementingOneAnd(String other) {
    System.out.println("One and " + other);
    return new Loader(INTERFACES + """
        class public C, implements One, implements OTHER, constructor
        method public static virtually ()I, new C, dup, invokespecial C.<init>:()V, invokevirtual C.m:()I, ireturn
        method public static byInterface ()I
          new C, dup, invokespecial C.<init>:()V, invokeinterface One.m:()I, ireturn
        """.replace("OTHER", other));
  }

  static String subclass(String name, String superclass, String flags, int result) {
    return "class public " + name + ", extends " + superclass + ", constructor, method " + flags + "m ()I, bipush "
        + result + ", ireturn\n";
  }

  static void overriding(String label, Loader loader, String receiver) {
    outcome(label, () -> loader.call("p.Base.call", loader.loadClass(receiver).getConstructor().newInstance()));
  }

  public static void main(String[] args) throws Throwable {
    for (String other : new String[] {"Refined", "Withdrawn", "Unrelated", "Static", "Private"}) {
      implementingOneAnd(other).report("C.virtually", "C.byInterface");
    }
    Loader conflict = implementingOneAnd("Two");
    conflict.report("C.virtually");
    try {
      show("C.byInterface", conflict.call("C.byInterface"));
    } catch (IncompatibleClassChangeError e) {
      // The specification names this class; HotSpot 17 throws its subclass AbstractMethodError.
      show("C.byInterface", "incompatible");
    }

    String samePackage = subclass("p/Sub", "p/Base", "", 2);
    String otherPackage = subclass("q/Sub", "p/Base", "public ", 3);
    overriding("same package", new Loader(BASE + samePackage), "p.Sub");
    overriding("same package name, other loader", new Loader(new Loader(BASE), samePackage), "p.Sub");
    overriding("other package", new Loader(BASE + otherPackage), "q.Sub");
    overriding("back in the package", new Loader(BASE + otherPackage + subclass("p/Leaf", "q/Sub", "", 4)), "p.Leaf");
    overriding("through a public override",
        new Loader(BASE + subclass("p/Sub", "p/Base", "public ", 5) + subclass("q/Leaf", "p/Sub", "public ", 6)),
        "q.Leaf");
    overriding("private in the subclass", new Loader(BASE + subclass("p/Sub", "p/Base", "private ", 7)), "p.Sub");
    overriding("static in the subclass", new Loader(BASE + subclass("p/Sub", "p/Base", "static ", 8)), "p.Sub");

    new Loader(BASE + samePackage + """
        class public p/Leaf, extends p/Sub, constructor
        method public static superCallNamingGrandparent ()I
          new p/Leaf, dup, invokespecial p/Leaf.<init>:()V, invokespecial p/Base.m:()I, ireturn
        """).report("p.Leaf.superCallNamingGrandparent");
  }
}
