package linking;

import static support.Check.outcome;
import static support.Check.show;

import java.util.Arrays;
import support.Assembler;
import support.Loader;

/** Damaged class files get the error that the specification names. */
public class MalformedClasses {
  static final byte[] VALID = Assembler.assemble("""
      class public Victim, implements java/lang/Cloneable, attribute Unknown, field public x J, constructor
      method public static run ()J, ldc2_w long:7, lreturn
      """).get("Victim");

  static final String[] ILLEGAL = {
      "class final abstract Victim",
      "class final interface Victim",
      "class interface Victim, extends java/lang/Number",
      "class Victim, extends [I",
      "class Victim, implements java/lang/Cloneable, implements java/lang/Cloneable",
      "class Victim, field x I, field x I",
      "class Victim, field x V",
      "class Victim, field x Ljava/lang/String",
      "class Victim, field a;b I",
      "class Victim, field public private x I",
      "class Victim, field final volatile x I",
      "class interface Victim, field x I",
      "class Victim, constructor, constructor",
      "class Victim, method m ()V",
      "class Victim, method native m ()V, return",
      "class Victim, method abstract static m ()V",
      "class Victim, method m (V)V, return",
      "class Victim, method m (I, return",
      "class Victim, method <m> ()V, return",
      "class Victim, method static <init> ()V, return",
      "class Victim, method static m (JJ)V, locals 3, return",
      "class Victim, method static m ()V, locals 1",
      "class Victim, method static m ()V, padding 65535, return",
      "class Victim, method static m ()V, catch b a a, a:, nop, b:, return",
      "class Victim, method static m ()V, invokedynamic 0:site:()V, return",
      "class Victim, version 50, method static m ()V, ldc type:()V, return",
      "class Victim, attribute SourceFile",
      "class Victim, version 44",
      "class Victim, version 200",
  };

  static Class<?> define(String name, byte[] file) {
    return new Loader("").define(name, file);
  }

  static byte[] patched(int offset, int value) {
    byte[] file = VALID.clone();
    file[offset] = (byte) value;
    return file;
  }

  public static void main(String[] args) {
    outcome("valid", () -> define("Victim", VALID).getMethod("run").invoke(null));
    outcome("unnamed", () -> define(null, VALID));
    outcome("wrong name", () -> define("Other", VALID));
    outcome("magic", () -> define("Victim", patched(0, 0)));
    outcome("pool count", () -> define("Victim", patched(8, 0xFF)));
    outcome("constant tag", () -> define("Victim", patched(10, 2)));
    outcome("zero byte in a text", () -> define("Victim", patched(13, 0)));
    outcome("stray continuation byte", () -> define("Victim", patched(13, 0x80)));
    outcome("extra byte", () -> define("Victim", Arrays.copyOf(VALID, VALID.length + 1)));

    int refused = 0;
    for (int length = 0; length < VALID.length; length++) {
      try {
        define("Victim", Arrays.copyOf(VALID, length));
      } catch (ClassFormatError expected) {
        refused++;
      }
    }
    show("truncations refused", refused, VALID.length);

    for (String source : ILLEGAL) {
      byte[] file = Assembler.assemble(source).get("Victim");
      outcome(source, () -> define("Victim", file));
    }
    outcome("reserved package", () -> new Loader("class java/lang/Victim").loadClass("java.lang.Victim"));
    Loader loader = new Loader("");
    loader.define("Victim", VALID);
    outcome("defined twice", () -> loader.define("Victim", VALID));
  }
}
