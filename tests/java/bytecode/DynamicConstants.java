package bytecode;

import static java.lang.invoke.MethodType.methodType;
import static support.Check.show;

import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import support.Loader;

/** ldc of method handles, method types and dynamic constants, and invokedynamic with bootstraps of our own. */
public class DynamicConstants {
  static final String BOOTSTRAP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;"
      + "[Ljava/lang/Object;)Ljava/lang/Object;";
  static final String SOURCE = """
      class public Pool, field public n I, field public static s J
      bootstrap invokestatic:bytecode/DynamicConstants.bootstrap:BOOTSTRAP
      bootstrap invokestatic:bytecode/DynamicConstants.bootstrap:BOOTSTRAP int:1 long:2 double:3 string:s \
      class:[I type:(I)V dynamic:0:text:Ljava/lang/String; invokevirtual:java/lang/String.length:()I
      constructor
      method public static type ()OBJECT, ldc type:(I[JLPool;)V, areturn
      method public static missingType ()OBJECT, ldc type:(LAbsent;)V, areturn
      method public static getter ()OBJECT, ldc getfield:Pool.n:I, areturn
      method public static setter ()OBJECT, ldc_w putstatic:Pool.s:J, areturn
      method public static maker ()OBJECT, ldc new:Pool.<init>:()V, areturn
      method public static onInterface ()OBJECT, ldc invokeinterface:java/util/List.size:()I, areturn
      method public static missingMethod ()OBJECT, ldc invokestatic:Pool.absent:()V, areturn
      method public static invoked ()I
        ldc invokestatic:java/lang/Math.abs:(I)I, bipush -7
        invokevirtual java/lang/invoke/MethodHandle.invokeExact:(I)I, ireturn
      method public static text ()OBJECT, ldc dynamic:1:text:Ljava/lang/String;, areturn
      method public static nothing ()OBJECT, ldc dynamic:0:null:Ljava/lang/String;, areturn
      method public static narrow ()I, ldc dynamic:0:byte:B, ireturn
      method public static wide ()J, ldc2_w dynamic:0:long:J, lreturn
      method public static wrongType ()OBJECT, ldc dynamic:0:long:Ljava/lang/String;, areturn
      method public static failing ()OBJECT, ldc dynamic:0:exception:Ljava/lang/String;, areturn
      method public static site ()J, lconst_1, ldc2_w long:9, invokedynamic 1:site:(JJ)J, lreturn
      method public static wrongSite ()V, invokedynamic 0:site:()V, return
      method public static failingSite ()V, invokedynamic 0:exception:()V, return
      method public static nullSite ()V, invokedynamic 0:null:()V, return
      """.replace("BOOTSTRAP", BOOTSTRAP).replace("OBJECT", "Ljava/lang/Object;");

  /** Prints each call, which shows that a constant or a site is linked only once, even when that fails. */
  public static Object bootstrap(MethodHandles.Lookup caller, String name, Object type, Object... arguments)
      throws ReflectiveOperationException {
    show("bootstrap", caller.lookupClass(), name, type, arguments);
    return switch (name) {
      case "text" -> "text of " + arguments.length;
      case "null" -> null;
      case "byte" -> (byte) -5;
      case "long" -> 1L << 40;
      case "site" ->
          new ConstantCallSite(caller.findStatic(Long.class, "sum", methodType(long.class, long.class, long.class)));
      default -> throw new IllegalStateException(name);
    };
  }

  public static void main(String[] args) throws Throwable {
    Loader loader = new Loader(SOURCE);
    loader.report("Pool.type", "Pool.missingType", "Pool.getter", "Pool.setter", "Pool.maker", "Pool.onInterface",
        "Pool.missingMethod", "Pool.invoked", "Pool.text", "Pool.nothing", "Pool.narrow", "Pool.wide",
        "Pool.wrongType", "Pool.failing", "Pool.site", "Pool.wrongSite", "Pool.failingSite", "Pool.nullSite");
    Object handle = loader.call("Pool.getter");
    System.gc();
    show("one handle for a constant", handle == loader.call("Pool.getter"));
  }
}
