package bytecode;

import static support.Check.show;

import support.Loader;

/** Legal bytecode that javac does not write: wide forms, far jumps, narrowing, odd control flow and locking. */
public class UnusualCode {
  static final String SOURCE = """
      class public Wide, version 49
      method public static locals ()D
        locals 1000
        iconst_1, wide istore 256, wide iinc 256 -32768, ldc2_w long:1099511627776, wide lstore 257
        fconst_2, wide fstore 259, dconst_1, wide dstore 998, iconst_3, newarray 10, wide astore 511
        invokestatic java/lang/System.gc:()V
        wide iload 256, wide aload 511, arraylength, iadd, i2l, wide lload 257, ladd, l2d
        wide fload 259, f2d, dadd, wide dload 998, dadd, dreturn
      method public static farJumps ()I
        iconst_0, istore_0
        back:, iinc 0 1, goto_w far, padding 40000
        far:, iload_0, iconst_3, if_icmpeq done, goto_w back
        done:, iload_0, ireturn

      class public Narrow, version 49
      field static z Z, field static b B, field static c C, field static s S
      method static asBoolean ()Z, iconst_2, ireturn
      method static asByte ()B, sipush 384, ireturn
      method static asChar ()C, iconst_m1, ireturn
      method static asShort ()S, ldc int:98304, ireturn
      method public static results ()I
        invokestatic Narrow.asBoolean:()Z, invokestatic Narrow.asByte:()B, iadd
        invokestatic Narrow.asChar:()C, iadd, invokestatic Narrow.asShort:()S, iadd, ireturn
      method public static fields ()I
        iconst_2, putstatic Narrow.z:Z, sipush 384, putstatic Narrow.b:B
        iconst_m1, putstatic Narrow.c:C, ldc int:98304, putstatic Narrow.s:S
        getstatic Narrow.z:Z, getstatic Narrow.b:B, iadd, getstatic Narrow.c:C, iadd, getstatic Narrow.s:S, iadd
        ireturn
      method public static booleanArray ()I
        iconst_1, newarray 4, dup, iconst_0, iconst_2, bastore, iconst_0, baload, ireturn

      class public Flow, version 49
      method public static conflictingLocal ()I
        iconst_0, istore_0, aconst_null, astore_1
        again:, invokestatic java/lang/System.gc:()V, ldc int:2147483640, istore_1
        iinc 0 1, iload_0, iconst_2, if_icmplt again, iload_1, ireturn
      method public static uninitialisedObject ()Ljava/lang/Object;
        new java/util/ArrayList, dup, astore_0, invokestatic java/lang/System.gc:()V
        invokespecial java/util/ArrayList.<init>:()V, aload_0, areturn
      method public static leftOnStack ()I, lconst_1, aconst_null, iconst_4, ireturn
      method public static handlerBeforeRange ()Ljava/lang/Object;
        catch try end handler java/lang/ArithmeticException
        goto try
        handler:, areturn
        try:, lconst_1, iconst_1, iconst_0, idiv, pop, aconst_null, areturn, end:
      method public static jumpIntoPair ()I
        iconst_2, istore_0, iconst_5, istore_1, iconst_1, goto second
        first:, iload_0, second:, iload_1, iadd, dup, istore_0, bipush 20, if_icmplt first, iload_0, ireturn

      class public Locks, version 49
      method public static exitUnowned ()V, ldc string:a, monitorexit, return
      method public static exitTwice ()V, ldc string:b, dup, dup, monitorenter, monitorexit, monitorexit, return
      method public static returnHolding ()V, ldc string:c, monitorenter, return
      method public static throwHolding ()V, ldc string:d, monitorenter, aconst_null, athrow
      method public static synchronized exitOwnMonitor ()V, ldc class:Locks, monitorexit, return
      method public static handOverHand ()Z
        ldc string:e, monitorenter, ldc string:f, monitorenter, ldc string:e, monitorexit
        invokestatic java/lang/System.gc:()V
        ldc string:f, dup, invokestatic java/lang/Thread.holdsLock:(Ljava/lang/Object;)Z, swap, monitorexit, ireturn
      method public static enterNull ()V, aconst_null, monitorenter, return
      """;

  public static void main(String[] args) {
    new Loader(SOURCE).report("Wide.locals", "Wide.farJumps", "Narrow.results", "Narrow.fields", "Narrow.booleanArray",
        "Flow.conflictingLocal", "Flow.uninitialisedObject", "Flow.leftOnStack", "Flow.handlerBeforeRange",
        "Flow.jumpIntoPair", "Locks.exitUnowned", "Locks.exitTwice", "Locks.returnHolding", "Locks.throwHolding",
        "Locks.exitOwnMonitor", "Locks.handOverHand", "Locks.enterNull");
    for (String lock : "a b c d e f".split(" ")) show("still holds " + lock, Thread.holdsLock(lock.intern()));
  }
}
