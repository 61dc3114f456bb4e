package linking;

import static support.Check.attempt;

import java.util.function.ToIntFunction;
import support.Loader;

/** The verifier lets any object stand for an interface, so invokespecial in an interface tests its receiver. */
public class SpecialReceivers {
  static final String SOURCE = """
      class public interface Base, method public inherited ()I, iconst_1, ireturn
      class public interface Face, implements Base
      method private own ()I, iconst_2, ireturn
      method public static callOwn (LFace;)I, aload_0, invokespecial interface Face.own:()I, ireturn
      method public static callSuper (LFace;)I, aload_0, invokespecial interface Base.inherited:()I, ireturn
      method public static callObject (LFace;)I
        new java/lang/Object, invokespecial java/lang/Object.<init>:()V
        aload_0, invokespecial java/lang/Object.getClass:()Ljava/lang/Class;, pop, iconst_3, ireturn
      class public Right, implements Face, constructor
      class public Wrong, implements Base, constructor
      class public Caller, implements java/util/function/ToIntFunction, constructor
      method public applyAsInt (Ljava/lang/Object;)I, aload_1, invokestatic interface Face.CALL:(LFace;)I, ireturn
      """;

  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws Exception {
    for (String call : new String[] {"callOwn", "callSuper", "callObject"}) {
      Loader loader = new Loader(SOURCE.replace("CALL", call));
      var caller = (ToIntFunction<Object>) loader.loadClass("Caller").getConstructor().newInstance();
      Object right = loader.loadClass("Right").getConstructor().newInstance();
      Object wrong = loader.loadClass("Wrong").getConstructor().newInstance();
      for (int round = 0; round < 2; round++) {
        attempt(call + " wrong", () -> caller.applyAsInt(wrong));
        attempt(call + " right", () -> caller.applyAsInt(right));
        for (int i = 0; i < 20_000; i++) caller.applyAsInt(right);
      }
    }
  }
}
