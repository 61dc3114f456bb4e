#pragma once

#include "runtime/classfile/edit/model.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::classfile {

constexpr bool is_constant_load(Opcode opcode) { return opcode >= Opcode::Ldc && opcode <= Opcode::Ldc2W; }

/// The tag of the constant that an instruction other than a constant load names, or `Unusable` if it names none.
constexpr Tag operand_tag(Opcode opcode) {
  if (opcode >= Opcode::Getstatic && opcode <= Opcode::Putfield) return Tag::Fieldref;
  if (opcode == Opcode::Invokeinterface) return Tag::InterfaceMethodref;
  if (opcode == Opcode::Invokedynamic) return Tag::InvokeDynamic;
  if (is_invoke(opcode)) return Tag::Methodref;
  const Operands operands = info(opcode).operands;
  const bool names_class =
      operands == Operands::MultiArray || (operands == Operands::Pool && !is_constant_load(opcode));
  return names_class ? Tag::Class : Tag::Unusable;
}

constexpr bool names_constant(Opcode opcode) {
  return is_constant_load(opcode) || operand_tag(opcode) != Tag::Unusable;
}

}  // namespace heddle::classfile
