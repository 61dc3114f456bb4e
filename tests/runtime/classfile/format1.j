// Text of format 1, with every directive. Users have stored such text: add to this file, but never change it.
.format 1
.class public final super p/Everything
.version 61
.super java/lang/Record
.implements java/lang/Cloneable java/io/Serializable
.source "Everything.j"
.signature Ljava/lang/Record;
.debug_extension "SMAP\n\xff"
.deprecated
.nest_member p/Everything$1
.inner private static p/Everything$In of p/Everything as In
.inner p/Everything$1
.annotation Lp/A; { b = byte 1, c = char 65, s = short -2, i = int 0x10, j = long 5, f = float 1.5, d = double NaN,
                    z = boolean true, t = string "é 😀\t\u0000", e = enum Lp/E; ONE, k = class V,
                    n = annotation Lp/B;, a = array { int 1, int 2 } }
.invisible_annotation Lp/B;
.type_annotation supertype 65535 path { element, nested, wildcard, argument 1 } Lp/A; { i = int 1 }
.attribute Custom { 00 0000 }
.order Signature SourceFile
.record
.component size I
  .invisible_type_annotation field Lp/A;

.field private final size I
  .synthetic
.field static final BIG J = 5
.field static final "two words" Ljava/lang/String;
  .value "text"

.method public static varargs all(I[Ljava/lang/String;)Ljava/lang/Object;
  .throws java/io/IOException
  .parameter final count
  .parameter mandated
  .parameter_annotations { Lp/A;, Lp/B; }
  .parameter_annotations { }
  .invisible_parameter_annotations { }
start:
  .line 1
    ldc 1
    ldc -0.0f
    ldc 2L
    ldc2_w 1e300
    ldc class [I
    ldc_w method_type (I)V
    ldc method_handle getstatic java/lang/System.out Ljava/io/PrintStream;
    ldc dynamic nothing Ljava/lang/Object; none
    invokedynamic make()Ljava/lang/Runnable; lambda
    invokeinterface java/lang/Runnable.run()V
    invokestatic interface java/util/List.of()Ljava/util/List;
    getstatic "p/Everything" "two words" Ljava/lang/String;
    bipush -1
    sipush 300
    multianewarray [[I 2
    wide iinc 0 1
    iload 0
    newarray byte
    arraylength
    tableswitch { 0: a, 2: b, default: b }
a:  iload_0
    lookupswitch {
      7: b
      -7: a
      default: b
    }
b:  aload_1
cast:
    checkcast java/lang/Object
end: areturn
caught: athrow
  .catch java/lang/RuntimeException from start to a using caught
  .catch any from a to b using caught
  .var 0 count I from start to end
  .var_signature 0 count TT; from start to end
  .code_annotation cast cast 0 Lp/A;
  .invisible_code_annotation local { from start to end slot 0 } Lp/A;
  .code_attribute Custom { }
  .code_order LocalVariableTable
.end

.method static framed(I)V
  .limit stack 3 locals 4
    goto one
one:
  .frame same
    new java/lang/Object
    goto two
two:
  .frame full { int, top } stack { uninitialized one }
    goto three
three:
  .frame same stack { top }
    return
  .frame append { long }
    return
  .frame chop 2
    return
  .line_at one 2
.end method

.bootstrap none invokestatic java/lang/invoke/ConstantBootstraps.nullConstant(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;
.bootstrap lambda invokestatic p/Linker.link()V { 1, "two", method_handle new p/Everything.<init>()V }

.class abstract interface annotation p/A
.version 55
.enclosing p/Everything all(I[Ljava/lang/String;)Ljava/lang/Object;
.nest_host p/Everything
.permits p/B
.method public abstract i()I
  .default int 3
.end
.pool
  #1 utf8 "p/A"
  #2 class #1
  #3 class #1 uses { 1 }
  #4 long 1L
  #6 utf8 "I"
  #7 name_and_type #6 #6
  #8 field #2 #7
  #9 method_handle getfield #8
.end

.class p/Old
.version 50 3
.method static <clinit>()V
  .no_frames
    jsr sub
    return
sub: astore_0
    ret 0
.end

.class module module-info
.module open my.module version "1.0"
.requires mandated java.base
.requires transitive static java.sql version "17"
.exports p to { other.module }
.opens q
.uses p/A
.provides p/A with { p/B }
.package p
.main_class p/Everything
.module_target "linux-amd64"
