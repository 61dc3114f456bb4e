#pragma once

// Instructions. Only `checked_instruction_length` may be given bytecode that is neither verified nor trusted.

#include <cstdint>

#include "runtime/classfile/bytes.hpp"
#include "runtime/classfile/descriptor.hpp"
#include "runtime/classfile/opcode_table.hpp"

namespace heddle::classfile {

/// The operands of a `tableswitch` or `lookupswitch`, as cases in ascending order. Targets are absolute.
class SwitchTable {
 public:
  SwitchTable(Bytes bytecode, uint32_t bci)
      : words_(bytecode.data() + operands_start(bci)),
        bci_(bci),
        dense_(Opcode{bytecode[bci]} == Opcode::Tableswitch) {}

  /// Operands are padded to a multiple of four bytes from the start of the method.
  static constexpr uint32_t operands_start(uint32_t bci) { return (bci + 4) & ~3U; }

  bool is_dense() const { return dense_; }
  uint32_t size() const { return dense_ ? word(2) - word(1) + 1 : word(1); }
  int32_t key(uint32_t i) const { return static_cast<int32_t>(dense_ ? word(1) + i : word(2 + 2 * i)); }
  uint32_t target(uint32_t i) const { return bci_ + word(3 + (dense_ ? i : 2 * i)); }
  uint32_t default_target() const { return bci_ + word(0); }
  /// Of the whole instruction.
  uint32_t length() const { return operands_start(bci_) - bci_ + (dense_ ? 12 + 4 * size() : 8 + 8 * size()); }

 private:
  uint32_t word(size_t i) const { return load_u4(words_ + 4 * i); }

  const uint8_t* words_;
  uint32_t bci_;
  bool dense_;
};

/// `Operands` says which of `index`, `constant` and `target` an opcode has. The others are zero.
struct Instruction {
  Opcode opcode;  ///< Never `Wide`, but the opcode that it modifies.
  bool wide;
  uint16_t index;  ///< Of a local or a constant.
  uint32_t bci;
  uint32_t length;
  int32_t constant;
  uint32_t target;  ///< Absolute.

  uint32_t next_bci() const { return bci + length; }
};

inline uint32_t instruction_length(Bytes bytecode, uint32_t bci) {
  const Opcode opcode{bytecode[bci]};
  if (info(opcode).length != 0) return info(opcode).length;
  if (opcode == Opcode::Wide) return Opcode{bytecode[bci + 1]} == Opcode::Iinc ? 6 : 4;
  return SwitchTable(bytecode, bci).length();
}

/// 0 if the bytes at `bci` are not one whole instruction.
uint32_t checked_instruction_length(Bytes bytecode, uint32_t bci);

Instruction decode(Bytes bytecode, uint32_t bci);

constexpr bool is_local_load(Opcode opcode) { return opcode >= Opcode::Iload && opcode <= Opcode::Aload3; }
constexpr bool is_local_store(Opcode opcode) { return opcode >= Opcode::Istore && opcode <= Opcode::Astore3; }
constexpr bool is_stack_shuffle(Opcode opcode) { return opcode >= Opcode::Pop && opcode <= Opcode::Swap; }
constexpr bool is_invoke(Opcode opcode) { return opcode >= Opcode::Invokevirtual && opcode <= Opcode::Invokedynamic; }
constexpr bool falls_through(Flow flow) { return flow == Flow::Next || flow == Flow::Branch; }

/// The element type for the operand of `newarray`, or `Void` if there is none.
constexpr BasicType newarray_element_type(int32_t code) {
  constexpr std::string_view kTypes = "ZCFDBSIJ";
  return code >= 4 && code <= 11 ? BasicType{kTypes[code - 4]} : BasicType::Void;
}

/// Calls `visit(bci)` for each target that the instruction names, repeats included.
template <typename Visit>
void for_each_target(Bytes bytecode, const Instruction& instruction, Visit visit) {
  const Flow flow = info(instruction.opcode).flow;
  if (flow == Flow::Branch || flow == Flow::Goto || flow == Flow::Jsr) {
    visit(instruction.target);
  } else if (flow == Flow::Switch) {
    const SwitchTable table(bytecode, instruction.bci);
    visit(table.default_target());
    for (uint32_t i = 0; i < table.size(); ++i) visit(table.target(i));
  }
}

}  // namespace heddle::classfile
