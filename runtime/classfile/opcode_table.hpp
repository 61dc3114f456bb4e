#pragma once

// What JVMS chapter 6 says of each opcode. opcodes.hpp decodes instructions with it.

#include <array>
#include <cstdint>
#include <string_view>

namespace heddle::classfile {

// clang-format off
enum class Opcode : uint8_t {
  Nop = 0x00, AconstNull, IconstM1, Iconst0, Iconst1, Iconst2, Iconst3, Iconst4,
  Iconst5 = 0x08, Lconst0, Lconst1, Fconst0, Fconst1, Fconst2, Dconst0, Dconst1,
  Bipush = 0x10, Sipush, Ldc, LdcW, Ldc2W, Iload, Lload, Fload,
  Dload = 0x18, Aload, Iload0, Iload1, Iload2, Iload3, Lload0, Lload1,
  Lload2 = 0x20, Lload3, Fload0, Fload1, Fload2, Fload3, Dload0, Dload1,
  Dload2 = 0x28, Dload3, Aload0, Aload1, Aload2, Aload3, Iaload, Laload,
  Faload = 0x30, Daload, Aaload, Baload, Caload, Saload, Istore, Lstore,
  Fstore = 0x38, Dstore, Astore, Istore0, Istore1, Istore2, Istore3, Lstore0,
  Lstore1 = 0x40, Lstore2, Lstore3, Fstore0, Fstore1, Fstore2, Fstore3, Dstore0,
  Dstore1 = 0x48, Dstore2, Dstore3, Astore0, Astore1, Astore2, Astore3, Iastore,
  Lastore = 0x50, Fastore, Dastore, Aastore, Bastore, Castore, Sastore, Pop,
  Pop2 = 0x58, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap,
  Iadd = 0x60, Ladd, Fadd, Dadd, Isub, Lsub, Fsub, Dsub,
  Imul = 0x68, Lmul, Fmul, Dmul, Idiv, Ldiv, Fdiv, Ddiv,
  Irem = 0x70, Lrem, Frem, Drem, Ineg, Lneg, Fneg, Dneg,
  Ishl = 0x78, Lshl, Ishr, Lshr, Iushr, Lushr, Iand, Land,
  Ior = 0x80, Lor, Ixor, Lxor, Iinc, I2l, I2f, I2d,
  L2i = 0x88, L2f, L2d, F2i, F2l, F2d, D2i, D2l,
  D2f = 0x90, I2b, I2c, I2s, Lcmp, Fcmpl, Fcmpg, Dcmpl,
  Dcmpg = 0x98, Ifeq, Ifne, Iflt, Ifge, Ifgt, Ifle, IfIcmpeq,
  IfIcmpne = 0xa0, IfIcmplt, IfIcmpge, IfIcmpgt, IfIcmple, IfAcmpeq, IfAcmpne, Goto,
  Jsr = 0xa8, Ret, Tableswitch, Lookupswitch, Ireturn, Lreturn, Freturn, Dreturn,
  Areturn = 0xb0, Return, Getstatic, Putstatic, Getfield, Putfield, Invokevirtual, Invokespecial,
  Invokestatic = 0xb8, Invokeinterface, Invokedynamic, New, Newarray, Anewarray, Arraylength, Athrow,
  Checkcast = 0xc0, Instanceof, Monitorenter, Monitorexit, Wide, Multianewarray, Ifnull, Ifnonnull,
  GotoW = 0xc8, JsrW,
};
// clang-format on

/// What follows the opcode, and the fields of `Instruction` that it fills.
enum class Operands : uint8_t {
  None,
  ImplicitConstant,  ///< `constant`, from the opcode itself.
  ImplicitLocal,     ///< `index`, from the opcode itself.
  Byte,              ///< `constant`; for `newarray`, the element type's code.
  Short,             ///< `constant`.
  Local,             ///< `index`.
  Increment,         ///< `index` and `constant`.
  NarrowPool,        ///< `index`.
  Pool,              ///< `index`.
  InterfaceCall,     ///< `index`, and the argument slots in `constant`.
  DynamicCall,       ///< `index`.
  MultiArray,        ///< `index`, and the dimensions in `constant`.
  Branch,            ///< `target`.
  WideBranch,        ///< `target`.
  Switch,            ///< Read with `SwitchTable`.
  Wide,              ///< Another instruction, with operands twice as long.
};

/// Where control goes when nothing is thrown.
enum class Flow : uint8_t { Next, Branch, Goto, Switch, Jsr, Ret, Return, Throw };

struct OpcodeInfo {
  /// `effect` is "popped>pushed", or "*" if that depends on the operands.
  constexpr OpcodeInfo(std::string_view name, std::string_view effect, Operands format = Operands::None,
                       Flow control = Flow::Next, int8_t implied = 0)
      : mnemonic(name),
        operands(format),
        flow(control),
        length(length_of(format)),
        implicit_operand(implied),
        fixed_effect(effect != "*") {
    if (!fixed_effect) return;
    pops = effect.substr(0, effect.find('>'));
    pushes = effect.substr(pops.size() + 1);
    popped_slots = slots_of(pops);
    pushed_slots = slots_of(pushes);
  }

  std::string_view mnemonic;
  /// A character for each value, deepest first: `I`, `J`, `F`, `D`, `A` for a reference, `R` for a return address.
  /// The `pop`, `dup` and `swap` family numbers the slots that it moves instead.
  std::string_view pops;
  std::string_view pushes;
  Operands operands;
  Flow flow;
  uint8_t length;  ///< 0 for the switches and `wide`.
  int8_t implicit_operand;
  bool fixed_effect;
  uint8_t popped_slots = 0;
  uint8_t pushed_slots = 0;

 private:
  static constexpr uint8_t slots_of(std::string_view values) {
    uint8_t slots = 0;
    for (const char value : values) slots += value == 'J' || value == 'D' ? 2 : 1;
    return slots;
  }

  static constexpr uint8_t length_of(Operands format) {
    switch (format) {
      case Operands::None:
      case Operands::ImplicitConstant:
      case Operands::ImplicitLocal: return 1;
      case Operands::Byte:
      case Operands::Local:
      case Operands::NarrowPool: return 2;
      case Operands::Short:
      case Operands::Increment:
      case Operands::Pool:
      case Operands::Branch: return 3;
      case Operands::MultiArray: return 4;
      case Operands::InterfaceCall:
      case Operands::DynamicCall:
      case Operands::WideBranch: return 5;
      default: return 0;
    }
  }
};

/// Values from here up are not instructions, so an interpreter may use them for its own.
inline constexpr size_t kOpcodeCount = 202;

inline constexpr std::array<OpcodeInfo, kOpcodeCount> kOpcodeTable = {{
    {"nop", ">"},
    {"aconst_null", ">A"},
    {"iconst_m1", ">I", Operands::ImplicitConstant, Flow::Next, -1},
    {"iconst_0", ">I", Operands::ImplicitConstant, Flow::Next, 0},
    {"iconst_1", ">I", Operands::ImplicitConstant, Flow::Next, 1},
    {"iconst_2", ">I", Operands::ImplicitConstant, Flow::Next, 2},
    {"iconst_3", ">I", Operands::ImplicitConstant, Flow::Next, 3},
    {"iconst_4", ">I", Operands::ImplicitConstant, Flow::Next, 4},
    {"iconst_5", ">I", Operands::ImplicitConstant, Flow::Next, 5},
    {"lconst_0", ">J", Operands::ImplicitConstant, Flow::Next, 0},
    {"lconst_1", ">J", Operands::ImplicitConstant, Flow::Next, 1},
    {"fconst_0", ">F", Operands::ImplicitConstant, Flow::Next, 0},
    {"fconst_1", ">F", Operands::ImplicitConstant, Flow::Next, 1},
    {"fconst_2", ">F", Operands::ImplicitConstant, Flow::Next, 2},
    {"dconst_0", ">D", Operands::ImplicitConstant, Flow::Next, 0},
    {"dconst_1", ">D", Operands::ImplicitConstant, Flow::Next, 1},
    {"bipush", ">I", Operands::Byte},
    {"sipush", ">I", Operands::Short},
    {"ldc", "*", Operands::NarrowPool},
    {"ldc_w", "*", Operands::Pool},
    {"ldc2_w", "*", Operands::Pool},
    {"iload", ">I", Operands::Local},
    {"lload", ">J", Operands::Local},
    {"fload", ">F", Operands::Local},
    {"dload", ">D", Operands::Local},
    {"aload", ">A", Operands::Local},
    {"iload_0", ">I", Operands::ImplicitLocal, Flow::Next, 0},
    {"iload_1", ">I", Operands::ImplicitLocal, Flow::Next, 1},
    {"iload_2", ">I", Operands::ImplicitLocal, Flow::Next, 2},
    {"iload_3", ">I", Operands::ImplicitLocal, Flow::Next, 3},
    {"lload_0", ">J", Operands::ImplicitLocal, Flow::Next, 0},
    {"lload_1", ">J", Operands::ImplicitLocal, Flow::Next, 1},
    {"lload_2", ">J", Operands::ImplicitLocal, Flow::Next, 2},
    {"lload_3", ">J", Operands::ImplicitLocal, Flow::Next, 3},
    {"fload_0", ">F", Operands::ImplicitLocal, Flow::Next, 0},
    {"fload_1", ">F", Operands::ImplicitLocal, Flow::Next, 1},
    {"fload_2", ">F", Operands::ImplicitLocal, Flow::Next, 2},
    {"fload_3", ">F", Operands::ImplicitLocal, Flow::Next, 3},
    {"dload_0", ">D", Operands::ImplicitLocal, Flow::Next, 0},
    {"dload_1", ">D", Operands::ImplicitLocal, Flow::Next, 1},
    {"dload_2", ">D", Operands::ImplicitLocal, Flow::Next, 2},
    {"dload_3", ">D", Operands::ImplicitLocal, Flow::Next, 3},
    {"aload_0", ">A", Operands::ImplicitLocal, Flow::Next, 0},
    {"aload_1", ">A", Operands::ImplicitLocal, Flow::Next, 1},
    {"aload_2", ">A", Operands::ImplicitLocal, Flow::Next, 2},
    {"aload_3", ">A", Operands::ImplicitLocal, Flow::Next, 3},
    {"iaload", "AI>I"},
    {"laload", "AI>J"},
    {"faload", "AI>F"},
    {"daload", "AI>D"},
    {"aaload", "AI>A"},
    {"baload", "AI>I"},
    {"caload", "AI>I"},
    {"saload", "AI>I"},
    {"istore", "I>", Operands::Local},
    {"lstore", "J>", Operands::Local},
    {"fstore", "F>", Operands::Local},
    {"dstore", "D>", Operands::Local},
    {"astore", "A>", Operands::Local},
    {"istore_0", "I>", Operands::ImplicitLocal, Flow::Next, 0},
    {"istore_1", "I>", Operands::ImplicitLocal, Flow::Next, 1},
    {"istore_2", "I>", Operands::ImplicitLocal, Flow::Next, 2},
    {"istore_3", "I>", Operands::ImplicitLocal, Flow::Next, 3},
    {"lstore_0", "J>", Operands::ImplicitLocal, Flow::Next, 0},
    {"lstore_1", "J>", Operands::ImplicitLocal, Flow::Next, 1},
    {"lstore_2", "J>", Operands::ImplicitLocal, Flow::Next, 2},
    {"lstore_3", "J>", Operands::ImplicitLocal, Flow::Next, 3},
    {"fstore_0", "F>", Operands::ImplicitLocal, Flow::Next, 0},
    {"fstore_1", "F>", Operands::ImplicitLocal, Flow::Next, 1},
    {"fstore_2", "F>", Operands::ImplicitLocal, Flow::Next, 2},
    {"fstore_3", "F>", Operands::ImplicitLocal, Flow::Next, 3},
    {"dstore_0", "D>", Operands::ImplicitLocal, Flow::Next, 0},
    {"dstore_1", "D>", Operands::ImplicitLocal, Flow::Next, 1},
    {"dstore_2", "D>", Operands::ImplicitLocal, Flow::Next, 2},
    {"dstore_3", "D>", Operands::ImplicitLocal, Flow::Next, 3},
    {"astore_0", "A>", Operands::ImplicitLocal, Flow::Next, 0},
    {"astore_1", "A>", Operands::ImplicitLocal, Flow::Next, 1},
    {"astore_2", "A>", Operands::ImplicitLocal, Flow::Next, 2},
    {"astore_3", "A>", Operands::ImplicitLocal, Flow::Next, 3},
    {"iastore", "AII>"},
    {"lastore", "AIJ>"},
    {"fastore", "AIF>"},
    {"dastore", "AID>"},
    {"aastore", "AIA>"},
    {"bastore", "AII>"},
    {"castore", "AII>"},
    {"sastore", "AII>"},
    {"pop", "0>"},
    {"pop2", "01>"},
    {"dup", "0>00"},
    {"dup_x1", "01>101"},
    {"dup_x2", "012>2012"},
    {"dup2", "01>0101"},
    {"dup2_x1", "012>12012"},
    {"dup2_x2", "0123>230123"},
    {"swap", "01>10"},
    {"iadd", "II>I"},
    {"ladd", "JJ>J"},
    {"fadd", "FF>F"},
    {"dadd", "DD>D"},
    {"isub", "II>I"},
    {"lsub", "JJ>J"},
    {"fsub", "FF>F"},
    {"dsub", "DD>D"},
    {"imul", "II>I"},
    {"lmul", "JJ>J"},
    {"fmul", "FF>F"},
    {"dmul", "DD>D"},
    {"idiv", "II>I"},
    {"ldiv", "JJ>J"},
    {"fdiv", "FF>F"},
    {"ddiv", "DD>D"},
    {"irem", "II>I"},
    {"lrem", "JJ>J"},
    {"frem", "FF>F"},
    {"drem", "DD>D"},
    {"ineg", "I>I"},
    {"lneg", "J>J"},
    {"fneg", "F>F"},
    {"dneg", "D>D"},
    {"ishl", "II>I"},
    {"lshl", "JI>J"},
    {"ishr", "II>I"},
    {"lshr", "JI>J"},
    {"iushr", "II>I"},
    {"lushr", "JI>J"},
    {"iand", "II>I"},
    {"land", "JJ>J"},
    {"ior", "II>I"},
    {"lor", "JJ>J"},
    {"ixor", "II>I"},
    {"lxor", "JJ>J"},
    {"iinc", ">", Operands::Increment},
    {"i2l", "I>J"},
    {"i2f", "I>F"},
    {"i2d", "I>D"},
    {"l2i", "J>I"},
    {"l2f", "J>F"},
    {"l2d", "J>D"},
    {"f2i", "F>I"},
    {"f2l", "F>J"},
    {"f2d", "F>D"},
    {"d2i", "D>I"},
    {"d2l", "D>J"},
    {"d2f", "D>F"},
    {"i2b", "I>I"},
    {"i2c", "I>I"},
    {"i2s", "I>I"},
    {"lcmp", "JJ>I"},
    {"fcmpl", "FF>I"},
    {"fcmpg", "FF>I"},
    {"dcmpl", "DD>I"},
    {"dcmpg", "DD>I"},
    {"ifeq", "I>", Operands::Branch, Flow::Branch},
    {"ifne", "I>", Operands::Branch, Flow::Branch},
    {"iflt", "I>", Operands::Branch, Flow::Branch},
    {"ifge", "I>", Operands::Branch, Flow::Branch},
    {"ifgt", "I>", Operands::Branch, Flow::Branch},
    {"ifle", "I>", Operands::Branch, Flow::Branch},
    {"if_icmpeq", "II>", Operands::Branch, Flow::Branch},
    {"if_icmpne", "II>", Operands::Branch, Flow::Branch},
    {"if_icmplt", "II>", Operands::Branch, Flow::Branch},
    {"if_icmpge", "II>", Operands::Branch, Flow::Branch},
    {"if_icmpgt", "II>", Operands::Branch, Flow::Branch},
    {"if_icmple", "II>", Operands::Branch, Flow::Branch},
    {"if_acmpeq", "AA>", Operands::Branch, Flow::Branch},
    {"if_acmpne", "AA>", Operands::Branch, Flow::Branch},
    {"goto", ">", Operands::Branch, Flow::Goto},
    {"jsr", ">R", Operands::Branch, Flow::Jsr},
    {"ret", ">", Operands::Local, Flow::Ret},
    {"tableswitch", "I>", Operands::Switch, Flow::Switch},
    {"lookupswitch", "I>", Operands::Switch, Flow::Switch},
    {"ireturn", "I>", Operands::None, Flow::Return},
    {"lreturn", "J>", Operands::None, Flow::Return},
    {"freturn", "F>", Operands::None, Flow::Return},
    {"dreturn", "D>", Operands::None, Flow::Return},
    {"areturn", "A>", Operands::None, Flow::Return},
    {"return", ">", Operands::None, Flow::Return},
    {"getstatic", "*", Operands::Pool},
    {"putstatic", "*", Operands::Pool},
    {"getfield", "*", Operands::Pool},
    {"putfield", "*", Operands::Pool},
    {"invokevirtual", "*", Operands::Pool},
    {"invokespecial", "*", Operands::Pool},
    {"invokestatic", "*", Operands::Pool},
    {"invokeinterface", "*", Operands::InterfaceCall},
    {"invokedynamic", "*", Operands::DynamicCall},
    {"new", ">A", Operands::Pool},
    {"newarray", "I>A", Operands::Byte},
    {"anewarray", "I>A", Operands::Pool},
    {"arraylength", "A>I"},
    {"athrow", "A>", Operands::None, Flow::Throw},
    {"checkcast", "A>A", Operands::Pool},
    {"instanceof", "A>I", Operands::Pool},
    {"monitorenter", "A>"},
    {"monitorexit", "A>"},
    {"wide", "*", Operands::Wide},
    {"multianewarray", "*", Operands::MultiArray},
    {"ifnull", "A>", Operands::Branch, Flow::Branch},
    {"ifnonnull", "A>", Operands::Branch, Flow::Branch},
    {"goto_w", ">", Operands::WideBranch, Flow::Goto},
    {"jsr_w", ">R", Operands::WideBranch, Flow::Jsr},
}};

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodeTable[static_cast<size_t>(opcode)]; }

}  // namespace heddle::classfile
