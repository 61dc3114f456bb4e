package bytecode;

import static support.Check.attempt;
import static support.Check.outcome;

import support.Loader;

/** jsr and ret. While a subroutine runs, whether a local holds a reference depends on who called it. */
public class Subroutines {
  static final String SOURCE = """
      class public Old, version 45
      method public static eitherType (Ljava/lang/String;)Ljava/lang/String;
        aload_0, invokevirtual java/lang/String.toUpperCase:()Ljava/lang/String;, astore_1
        jsr collect
        aload_1, astore_0
        ldc int:2147483640, istore_1
        jsr collect
        aload_0, iload_1, invokestatic java/lang/String.valueOf:(I)Ljava/lang/String;
        invokevirtual java/lang/String.concat:(Ljava/lang/String;)Ljava/lang/String;, areturn
        collect:, astore_2, invokestatic java/lang/System.gc:()V, ret 2

      method public static nested ()Ljava/lang/Object;
        locals 400
        ldc2_w long:-1, lstore_0, jsr outer
        iconst_2, newarray 10, astore_0
        jsr_w outer
        aload_0, areturn
        outer:, wide astore 300, jsr inner, jsr inner, wide ret 300
        inner:, astore_3, invokestatic java/lang/System.gc:()V, ret 3

      method public static addressOnStack ()Ljava/lang/Object;
        iconst_1, newarray 11, jsr collect, areturn
        collect:, invokestatic java/lang/System.gc:()V, swap, dup, pop, swap, astore_0, ret 0

      method public static assignsLocal ()Ljava/lang/Object;
        iconst_5, istore_0, jsr assign, invokestatic java/lang/System.gc:()V, aload_0, areturn
        assign:, astore_1, iconst_3, newarray 8, astore_0, ret 1

      method public static finallyBlock (I)I
        catch try end handler
        try:, bipush 100, iload_0, idiv, istore_1, end:, jsr finally, iload_1, ireturn
        handler:, astore_1, jsr finally, aload_1, athrow
        finally:, astore_2, invokestatic java/lang/System.gc:()V, iload_0, iflt override, ret 2
        override:, iconst_m1, ireturn

      method public static loop ()I
        iconst_0, istore_0
        again:, jsr step, iload_0, sipush 1000, if_icmplt again, iload_0, ireturn
        step:, astore_1, iinc 0 1, iconst_1, invokestatic support/Check.churn:(I)V, ret 1
      """;

  /** All are safe, but HotSpot refuses those that have two returns or that lose track of the outer subroutine. */
  static final String[] SHAPES = {
    "jsr inner, jsr outer, return, outer:, astore_0, jsr inner, ret 0, inner:, astore_1, ret 1",
    "jsr outer, jsr inner, return, outer:, astore_0, jsr inner, ret 0, inner:, astore_1, ret 1",
    "jsr inner, jsr outer, return, outer:, astore_0, jsr inner, return, inner:, astore_1, ret 1",
    "jsr one, jsr two, return, one:, astore_0, jsr inner, ret 0, two:, astore_0, jsr inner, ret 0, "
        + "inner:, astore_1, ret 1",
    "jsr outer, return, outer:, astore_0, jsr inner, return, inner:, astore_1, ret 0",
    "jsr outer, return, outer:, astore_0, jsr inner, ret 0, inner:, astore_1, ret 0",
    "jsr sub, return, sub:, astore_0, iconst_0, ifeq other, ret 0, other:, ret 0",
    "jsr sub, return, sub:, astore_0, ret 0, ret 0",
  };

  public static void main(String[] args) {
    Loader loader = new Loader(SOURCE);
    attempt("reference, then int", () -> loader.call("Old.eitherType", "text"));
    loader.report("Old.nested", "Old.addressOnStack", "Old.assignsLocal", "Old.loop");
    for (int divisor : new int[] {5, 0, -5}) attempt("finally", () -> loader.call("Old.finallyBlock", divisor));
    for (String shape : SHAPES) {
      Loader shaped = new Loader("class public Shape, version 49, method public static run ()V, " + shape);
      outcome(shape, () -> shaped.call("Shape.run"));
    }
  }
}
