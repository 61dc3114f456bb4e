package support;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Assembles the statements of one method into the content of its Code attribute. */
final class Code {
  private static final int MAX_STACK = 16;
  /** In opcode order. A name that ends in '_' stands for its forms 0 to 3. */
  private static final String MNEMONICS = "nop aconst_null iconst_m1 iconst_ iconst_4 iconst_5 lconst_0 lconst_1 "
      + "fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload lload fload dload aload "
      + "iload_ lload_ fload_ dload_ aload_ iaload laload faload daload aaload baload caload saload istore lstore "
      + "fstore dstore astore istore_ lstore_ fstore_ dstore_ astore_ iastore lastore fastore dastore aastore bastore "
      + "castore sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd fadd dadd isub lsub fsub dsub "
      + "imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg ishl lshl ishr lshr iushr "
      + "lushr iand land ior lor ixor lxor iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp "
      + "fcmpl fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt "
      + "if_icmple if_acmpeq if_acmpne goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn "
      + "return getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface "
      + "invokedynamic new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit wide "
      + "multianewarray ifnull ifnonnull goto_w jsr_w";
  private static final Map<String, Integer> OPCODES = new HashMap<>();

  static {
    for (String name : MNEMONICS.split(" ")) {
      if (name.endsWith("_")) {
        for (int form = 0; form < 4; form++) OPCODES.put(name + form, OPCODES.size());
      } else {
        OPCODES.put(name, OPCODES.size());
      }
    }
  }

  private final ConstantPool pool;
  private final Map<String, Integer> labels;
  private final Bytes code = new Bytes();
  private final List<Bytes> handlers = new ArrayList<>();
  private int maxLocals = 8;

  private Code(ConstantPool pool, Map<String, Integer> labels, List<String[]> statements) {
    this.pool = pool;
    this.labels = labels;
    for (String[] words : statements) statement(words);
  }

  static Bytes assemble(ConstantPool pool, List<String[]> statements) {
    // A first pass, whose output is dropped, finds where the labels are.
    Map<String, Integer> labels = new Code(new ConstantPool(), new HashMap<>(), statements).labels;
    Code method = new Code(pool, labels, statements);
    return new Bytes().u2(MAX_STACK).u2(method.maxLocals).u4(method.code.size()).raw(method.code.toByteArray())
        .table(method.handlers).u2(0);
  }

  private int label(String name) {
    return labels.getOrDefault(name + ":", 0);
  }

  private void statement(String[] words) {
    switch (words[0]) {
      case "locals" -> maxLocals = Integer.parseInt(words[1]);
      case "padding" -> code.raw(new byte[Integer.parseInt(words[1])]);
      case "catch" -> handlers.add(new Bytes().u2(label(words[1])).u2(label(words[2])).u2(label(words[3]))
          .u2(words.length > 4 ? pool.type(words[4]) : 0));
      default -> {
        if (words[0].endsWith(":")) {
          labels.put(words[0], code.size());
        } else {
          instruction(words);
        }
      }
    }
  }

  private void instruction(String[] words) {
    int start = code.size();
    code.u1(OPCODES.get(words[0]));
    if (words.length == 1) return;
    String operand = words[words.length - 1];
    switch (words[0]) {
      case "ldc" -> code.u1(pool.loadable(operand));
      case "ldc_w", "ldc2_w" -> code.u2(pool.loadable(operand));
      case "new", "anewarray", "checkcast", "instanceof" -> code.u2(pool.type(operand));
      case "getstatic", "putstatic", "getfield", "putfield" -> code.u2(pool.member(ConstantPool.FIELD, operand));
      case "invokevirtual", "invokespecial", "invokestatic" ->
          code.u2(pool.member(words[1].equals("interface") ? ConstantPool.INTERFACE_METHOD : ConstantPool.METHOD,
              operand));
      case "invokeinterface" ->
          code.u2(pool.member(ConstantPool.INTERFACE_METHOD, operand)).u1(1 + argumentSlots(operand)).u1(0);
      case "invokedynamic" -> code.u2(pool.dynamic(ConstantPool.INVOKE_DYNAMIC, operand)).u2(0);
      case "goto_w", "jsr_w" -> code.u4(label(operand) - start);
      case "sipush" -> code.u2(Integer.parseInt(operand));
      case "wide" -> {
        code.u1(OPCODES.get(words[1]));
        for (int i = 2; i < words.length; i++) code.u2(Integer.parseInt(words[i]));
      }
      default -> {
        if (Character.isLetter(operand.charAt(0))) {
          code.u2(label(operand) - start);
        } else {
          for (int i = 1; i < words.length; i++) code.u1(Integer.parseInt(words[i]));
        }
      }
    }
  }

  private static int argumentSlots(String method) {
    int slots = 0;
    String descriptor = method.substring(method.indexOf('('));
    for (Class<?> type : MethodType.fromMethodDescriptorString(descriptor, null).parameterArray()) {
      slots += type == long.class || type == double.class ? 2 : 1;
    }
    return slots;
  }
}
