#pragma once

#include <vector>

#include "runtime/classfile/stack_map_table.hpp"
#include "runtime/classfile/verification/static_constraints.hpp"
#include "runtime/classfile/verification/typing_rules.hpp"

namespace heddle::classfile {

/// Verification in one pass, against the frames that the compiler declared in the `StackMapTable` (JVMS 4.10.1).
class TypeChecker {
 public:
  /// `constraints` must have been checked.
  TypeChecker(const ClassFile& file, const Member& method, TypeTable& types, TypingRules& rules,
              const StaticConstraints& constraints);

  /// Throws `Violation`, or `FormatError` for a malformed table.
  void check();

  /// The instruction being checked, which is at fault if `check` has thrown.
  uint32_t bci() const { return bci_; }

 private:
  struct DeclaredFrame {
    uint32_t bci = 0;
    std::vector<Type> locals;  ///< Those past the end are unusable.
    std::vector<Type> stack;
    bool this_uninitialized = false;
  };

  void expand_stack_map();
  void append(std::vector<Type>& slots, const std::vector<StackMapItem>& items, size_t limit);
  Type type_of(StackMapItem item);
  [[noreturn]] void malformed(std::string_view problem) const;

  void adopt(const DeclaredFrame& declared);
  void check_handlers(bool this_uninitialized);
  const DeclaredFrame& declared_at(uint32_t bci, std::string_view role) const;
  /// `problem` is a format for the declared frame's bci.
  void match(const DeclaredFrame& declared, std::span<const Type> stack, bool this_uninitialized, const char* problem);

  const ClassFile& file_;
  const Member& method_;
  const Code& code_;
  TypeTable& types_;
  TypingRules& rules_;
  const StaticConstraints& constraints_;
  std::vector<DeclaredFrame> declared_;
  Frame frame_;
  uint32_t bci_ = 0;
};

}  // namespace heddle::classfile
