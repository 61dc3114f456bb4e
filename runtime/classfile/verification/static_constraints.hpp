#pragma once

#include <cstdint>
#include <vector>

#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::classfile {

/// What must hold of each instruction whatever the types are, reachable or not (JVMS 4.9.1).
class StaticConstraints {
 public:
  StaticConstraints(const ClassFile& file, const Code& code) : file_(file), code_(code) {}

  /// Must come first. Throws `Violation`.
  void find_instructions();
  /// Both throw `FormatError` for a range that splits an instruction.
  void check_exception_table() const;
  void check_local_variable_table() const;
  /// Throws `Violation`.
  void check_operands();

  /// The instruction being checked, which is at fault if a `Violation` was thrown.
  uint32_t bci() const { return bci_; }
  bool starts_instruction(uint32_t bci) const { return bci < starts_.size() && starts_[bci]; }

 private:
  bool is_boundary(uint32_t bci) const { return bci == starts_.size() || starts_instruction(bci); }
  void check_instruction(const Instruction& instruction) const;
  void check_switch() const;
  void check_constant_load(const Instruction& instruction) const;
  void check_call(const Instruction& instruction) const;
  void require_constant(const Instruction& instruction, bool has_right_tag) const;
  size_t class_dimensions(const Instruction& instruction) const;

  const ClassFile& file_;
  const Code& code_;
  std::vector<bool> starts_;
  uint32_t bci_ = 0;
};

}  // namespace heddle::classfile
