package linking;

import static support.Check.outcome;

import support.Loader;

/** Classes that changed after their users were compiled. Each error comes when the instruction runs, every time. */
public class LinkageErrors {
  static final String LIBRARY = """
      class public lib/Thing, field public n I, field public static s I, field public final fixed I
      field public static final constant I, field private static secret I, field static local I, constructor
      method public instance ()V, return
      method public static shared ()V, return
      method private static hidden ()V, return
      method protected static guarded ()V, return
      method public static native unbound ()V
      method public final last ()V, return
      class public interface lib/Face, method public abstract m ()V, method public static shared ()V, return
      class public abstract lib/Partial, constructor, method public abstract m ()V
      class public lib/Unfinished, extends lib/Partial, implements lib/Face, constructor
      class public lib/Shy, implements lib/Face, constructor, method m ()V, return
      class public lib/Child, extends lib/Thing
      class lib/Internal
      class public final lib/Final
      """;
  static final String THING = "new lib/Thing, dup, invokespecial lib/Thing.<init>:()V, ";
  static final String UNFINISHED = "new lib/Unfinished, dup, invokespecial lib/Unfinished.<init>:()V, ";
  static final String[] USES = {
      "new Absent",
      "iconst_1, anewarray Absent",
      "aconst_null, checkcast Absent",
      "ldc string:s, instanceof Absent",
      "getstatic lib/Thing.absent:I",
      "getstatic lib/Thing.s:J",
      "getstatic lib/Child.s:I",
      "invokestatic lib/Thing.absent:()V",
      "new lib/Child, invokespecial lib/Child.<init>:()V",
      "getstatic lib/Thing.n:I",
      THING + "getfield lib/Thing.s:I",
      "invokestatic lib/Thing.instance:()V",
      THING + "invokevirtual lib/Thing.shared:()V",
      THING + "invokeinterface lib/Thing.instance:()V",
      THING + "invokeinterface lib/Face.m:()V",
      "aconst_null, invokevirtual lib/Face.m:()V",
      "aconst_null, invokevirtual lib/Thing.absent:()V",
      "invokestatic lib/Face.shared:()V",
      "invokestatic interface lib/Face.shared:()V",
      "invokestatic lib/Unfinished.shared:()V",
      "new lib/Partial",
      "new lib/Face",
      UNFINISHED + "invokevirtual lib/Partial.m:()V",
      UNFINISHED + "invokeinterface lib/Face.m:()V",
      "new lib/Shy, dup, invokespecial lib/Shy.<init>:()V, invokeinterface lib/Face.m:()V",
      "getstatic lib/Thing.secret:I",
      "getstatic lib/Thing.local:I",
      "invokestatic lib/Thing.hidden:()V",
      "invokestatic lib/Thing.guarded:()V",
      "ldc class:lib/Internal",
      "ldc class:[[Llib/Internal;",
      "invokestatic jdk/internal/misc/VM.isBooted:()Z",
      "iconst_1, putstatic lib/Thing.constant:I",
      THING + "iconst_1, putfield lib/Thing.fixed:I",
      "invokestatic lib/Thing.unbound:()V",
  };
  static final String[] HIERARCHIES = {
      "class A, extends Absent",
      "class A, implements Absent",
      "class A, extends A",
      "class A, extends B, class B, extends C, class C, extends A",
      "class interface A, implements B, class interface B, implements A",
      "class A, extends lib/Face",
      "class A, implements lib/Thing",
      "class A, extends lib/Final",
      "class A, extends lib/Internal",
      "class A, extends lib/Thing, method public last ()V, return",
      "class A, implements java/lang/constant/ConstantDesc",
  };

  public static void main(String[] args) {
    Loader library = new Loader(LIBRARY);
    for (String use : USES) {
      System.out.println(use);
      new Loader(library, "class public User, method public static run ()V, " + use + ", return").report("User.run");
    }
    for (String hierarchy : HIERARCHIES) {
      Loader loader = new Loader(library, hierarchy);
      outcome(hierarchy, () -> Class.forName("A", true, loader));
    }
    new Loader("""
        class public Host, nestmember Member, method private static secret ()I, iconst_1, ireturn
        class public Member, nesthost Host, method public static run ()I, invokestatic Host.secret:()I, ireturn
        class public Impostor, nesthost Host, method public static run ()I, invokestatic Host.secret:()I, ireturn
        """).report("Member.run", "Impostor.run");
  }
}
