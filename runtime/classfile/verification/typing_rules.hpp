#pragma once

#include <vector>

#include "runtime/classfile/flow/type_flow.hpp"
#include "runtime/classfile/verification/type_table.hpp"

namespace heddle::classfile {

/// What each instruction of one method requires and produces (JVMS 4.10.1.9), for type checking and inference alike.
/// The code must meet the static constraints. A broken rule throws `Violation`.
class TypingRules final : public FlowRules {
 public:
  TypingRules(const ClassFile& file, const Member& method, TypeTable& types);

  Frame entry_frame();
  void execute(const Instruction& instruction, Frame& frame) override;
  Type merge(Type a, Type b) override { return types_.merge(a, b); }
  Type merge_on_stack(Type a, Type b) override;
  Type caught_type(const ExceptionHandler& handler) override;

  void require_assignable(Type found, Type expected, const char* problem) {
    if (!types_.is_assignable(found, expected)) mismatch(problem, found, types_.describe(expected));
  }

 private:
  [[noreturn]] void mismatch(const char* problem, Type found, std::string expected) const;
  /// Returns the type that was there, which may be more specific.
  Type pop(Frame& frame, Type expected);
  /// For a character of `OpcodeInfo::pops`. A reference may be uninitialised.
  Type pop_code(Frame& frame, char code);
  /// Returns the array's type, or null. `element` is `Void` for any array.
  Type pop_array(Frame& frame, BasicType element);

  void load_local(const Instruction& instruction, Frame& frame);
  void store_local(const Instruction& instruction, Frame& frame);
  void shuffle(const OpcodeInfo& opcode, Frame& frame);
  void access_array(const OpcodeInfo& opcode, Frame& frame);
  void return_from_method(const OpcodeInfo& opcode, Frame& frame);

  // In member_rules.cpp.
  void access_field(const Instruction& instruction, Frame& frame);
  bool declares_field(const MemberRef& field) const;
  void invoke(const Instruction& instruction, Frame& frame);
  void construct(const MemberRef& constructor, Frame& frame);
  void check_special_owner(const Instruction& instruction, uint16_t owner_index);
  void check_protected_access(Type receiver, const MemberRef& member);

  const ClassFile& file_;
  const Member& method_;
  TypeTable& types_;
  std::vector<Type> arguments_;
};

}  // namespace heddle::classfile
