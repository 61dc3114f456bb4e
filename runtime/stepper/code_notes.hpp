#pragma once

// What a method's class file says of its instructions and slots. Nothing here collects.

#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/classfile/flow/type.hpp"
#include "runtime/execution/frame.hpp"
#include "runtime/stepper/tools.hpp"

namespace heddle::runtime {

/// A pattern is a shell's, for the end of "java.util.HashMap$Node" or of "java.util.HashMap.put".
bool matches(const Class& type, const std::string& pattern);
/// A pattern for its class matches too.
bool matches(const Member& member, const std::string& pattern);

struct Value {
  BasicType type;
  uint64_t bits;
};

/// Briefly, and with nothing that a terminal obeys.
std::string describe(const Value& value);

struct Variable {
  uint32_t slot;
  /// Empty if the class was compiled without -g.
  std::string_view name;
  Value value;
};

/// Something worked out for each method. It is made anew if the method has been unloaded and another has its address.
template <typename T>
class MethodTable {
 public:
  T& operator[](const Method& method) {
    if (std::exchange(last_method_, &method) != &method) last_entry_ = &entries_[&method];
    Entry& entry = *last_entry_;
    if (entry.declaration != method.declaration || entry.hash != method.hash) entry = {method.declaration, method.hash};
    return entry.value;
  }
  void clear() {
    entries_.clear();
    last_method_ = nullptr;
  }

 private:
  struct Entry {
    const classfile::Member* declaration = nullptr;
    uint32_t hash = 0;
    T value = {};
  };
  std::unordered_map<const Method*, Entry> entries_;
  /// It is asked at every instruction, and mostly about the same method.
  const Method* last_method_ = nullptr;
  Entry* last_entry_ = nullptr;
};

/// For interpreted methods, and one thread at a time.
class CodeNotes {
 public:
  explicit CodeNotes(InstructionPrinter* printer) : printer_(printer) {}

  std::string instruction(const Method& method, uint32_t bci) const;
  /// In a method with no line numbers, every instruction does.
  bool starts_line(const Method& method, uint32_t bci);

  /// Those that hold a value.
  std::vector<Variable> locals(Frame& frame);
  /// "[1, 2.5]", deepest first. Operands from `callee_locals` on, unless that is null, are the callee's.
  std::string operands(Frame& frame, const Slot* callee_locals = nullptr);

 private:
  struct SlotTypes {
    std::vector<classfile::Type> locals;
    std::vector<classfile::Type> operands;
  };

  const SlotTypes& types_in(const Frame& frame);

  InstructionPrinter* printer_;
  MethodTable<std::vector<bool>> line_starts_;
  MethodTable<std::map<uint32_t, SlotTypes>> types_;
};

}  // namespace heddle::runtime
