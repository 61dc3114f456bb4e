#include "runtime/classfile/verification/static_constraints.hpp"

#include <fmt/core.h>

#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/flow/type.hpp"
#include "runtime/classfile/format_checks.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {

void StaticConstraints::find_instructions() {
  const Bytes bytecode = code_.bytecode;
  starts_.assign(bytecode.size(), false);
  for (bci_ = 0; bci_ < bytecode.size();) {
    const uint32_t length = checked_instruction_length(bytecode, bci_);
    if (length == 0) violate("Bad instruction");
    starts_[bci_] = true;
    bci_ += length;
  }
}

void StaticConstraints::check_exception_table() const {
  for (const ExceptionHandler& handler : code_.handlers) {
    if (!starts_instruction(handler.start_bci) || !is_boundary(handler.end_bci))
      reject(file_, "Illegal exception table range");
    if (!starts_instruction(handler.handler_bci)) reject(file_, "Illegal exception table handler");
  }
}

void StaticConstraints::check_local_variable_table() const {
  for (const LocalVariable& variable : local_variables(file_.pool, code_)) {
    if (!starts_instruction(variable.start_bci)) {
      reject(file_, fmt::format("Illegal local variable table start_pc {}", variable.start_bci));
    }
    if (!is_boundary(variable.start_bci + variable.length)) {
      reject(file_, fmt::format("Illegal local variable table length {}", variable.length));
    }
  }
}

void StaticConstraints::check_operands() {
  const Bytes bytecode = code_.bytecode;
  for (bci_ = 0; bci_ < bytecode.size(); bci_ += instruction_length(bytecode, bci_)) {
    if (kOpcodeTable[bytecode[bci_]].operands != Operands::None) check_instruction(decode(bytecode, bci_));
  }
}

void StaticConstraints::check_instruction(const Instruction& instruction) const {
  const OpcodeInfo& opcode = info(instruction.opcode);
  for_each_target(code_.bytecode, instruction, [&](uint32_t target) {
    if (!starts_instruction(target)) violate("Illegal target of jump or branch");
  });
  if (opcode.operands == Operands::Local || opcode.operands == Operands::ImplicitLocal ||
      opcode.operands == Operands::Increment) {
    const int slots = std::max(1, opcode.popped_slots + opcode.pushed_slots);
    if (instruction.index + slots > code_.max_locals) violate("Illegal local variable number");
    return;
  }
  if (opcode.flow == Flow::Switch) return check_switch();
  if (is_invoke(instruction.opcode)) return check_call(instruction);

  switch (instruction.opcode) {
    case Opcode::Ldc:
    case Opcode::LdcW:
    case Opcode::Ldc2W: check_constant_load(instruction); break;
    case Opcode::Getstatic:
    case Opcode::Putstatic:
    case Opcode::Getfield:
    case Opcode::Putfield:
      require_constant(instruction, file_.pool.tag(instruction.index) == Tag::Fieldref);
      if (file_.pool.class_name(file_.pool.first_u2(instruction.index)).starts_with('[')) {
        violate("Expecting reference to class");
      }
      break;
    case Opcode::New:
      if (class_dimensions(instruction) != 0) violate("Illegal new instruction");
      break;
    case Opcode::Newarray:
      if (newarray_element_type(instruction.constant) == BasicType::Void) violate("Illegal primitive array type");
      break;
    case Opcode::Anewarray:
      if (class_dimensions(instruction) >= kMaxArrayDimensions) violate("Array with too many dimensions");
      break;
    case Opcode::Multianewarray:
      if (static_cast<int>(class_dimensions(instruction)) < instruction.constant || instruction.constant == 0) {
        violate("Illegal dimension in multianewarray instruction");
      }
      break;
    case Opcode::Checkcast:
    case Opcode::Instanceof: require_constant(instruction, file_.pool.tag(instruction.index) == Tag::Class); break;
    default: break;
  }
}

void StaticConstraints::check_switch() const {
  if (file_.major_version < major_version_of(7)) {
    for (uint32_t at = bci_ + 1; at < SwitchTable::operands_start(bci_); ++at) {
      if (code_.bytecode[at] != 0) violate("Nonzero padding byte in lookupswitch or tableswitch");
    }
  }
  const SwitchTable table(code_.bytecode, bci_);
  for (uint32_t i = 1; i < table.size(); ++i) {
    if (table.key(i - 1) >= table.key(i)) violate("Bad lookupswitch instruction");
  }
}

void StaticConstraints::check_constant_load(const Instruction& instruction) const {
  const std::string_view descriptor = file_.pool.loadable_descriptor(instruction.index);
  const bool too_new = file_.pool.tag(instruction.index) == Tag::Class && file_.major_version < major_version_of(5);
  const int slots = instruction.opcode == Opcode::Ldc2W ? 2 : 1;
  require_constant(instruction, !descriptor.empty() && !too_new && slot_count(basic_type(descriptor)) == slots);
}

void StaticConstraints::check_call(const Instruction& instruction) const {
  const Opcode opcode = instruction.opcode;
  const Tag tag = file_.pool.tag(instruction.index);
  if (opcode == Opcode::Invokedynamic || opcode == Opcode::Invokeinterface) {
    require_constant(instruction,
                     tag == (opcode == Opcode::Invokedynamic ? Tag::InvokeDynamic : Tag::InterfaceMethodref));
  } else {
    const bool may_name_interface = opcode != Opcode::Invokevirtual && file_.major_version >= major_version_of(8);
    require_constant(instruction, tag == Tag::Methodref || (tag == Tag::InterfaceMethodref && may_name_interface));
  }

  const NameAndType method = file_.pool.name_and_type(file_.pool.second_u2(instruction.index));
  if (method.name.starts_with('<') && (opcode != Opcode::Invokespecial || method.name != kConstructorName)) {
    violate("Illegal call to internal method");
  }
  if (opcode == Opcode::Invokeinterface) {
    if (instruction.constant != parameter_slots(method.descriptor) + 1)
      violate("Inconsistent args count operand in invokeinterface");
    if (code_.bytecode[bci_ + 4] != 0) violate("Fourth operand byte of invokeinterface must be zero");
  } else if (opcode == Opcode::Invokedynamic && load_u2(&code_.bytecode[bci_ + 3]) != 0) {
    violate("Third and fourth operand bytes of invokedynamic must be zero");
  }
}

void StaticConstraints::require_constant(const Instruction& instruction, bool has_right_tag) const {
  if (has_right_tag) return;
  throw Violation(fmt::format("Illegal type at constant pool entry {} in class {}", instruction.index, file_.name));
}

size_t StaticConstraints::class_dimensions(const Instruction& instruction) const {
  require_constant(instruction, file_.pool.tag(instruction.index) == Tag::Class);
  return file_.pool.class_name(instruction.index).find_first_not_of('[');
}

}  // namespace heddle::classfile
