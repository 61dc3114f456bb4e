#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/flow/type.hpp"
#include "runtime/classfile/opcode_table.hpp"

namespace heddle::classfile {

/// A `jsr` subroutine that has been entered, and not returned from, on every path to here.
struct Subroutine {
  uint32_t entry_bci;
  std::vector<bool> written;  ///< The locals that some path has stored to since.
};

/// The types of a method's slots at one point. Callers check the indices of locals; the stack checks itself.
struct Frame {
  Frame() = default;
  explicit Frame(const Code& code) : locals(code.max_locals), max_stack(code.max_stack) {}

  void push_slot(Type type) {
    if (stack.size() == max_stack) violate("Operand stack overflow");
    stack.push_back(type);
  }

  void push(Type type) {
    push_slot(type);
    if (type.is_wide()) push_slot(type.high_half());
  }

  /// The top `count` slots, deepest first.
  std::span<const Type> top(size_t count) const {
    if (count > stack.size()) violate("Operand stack underflow");
    return std::span(stack).last(count);
  }

  Type pop_slot() {
    const Type type = top(1).front();
    stack.pop_back();
    return type;
  }

  void drop(size_t count) { stack.erase(stack.end() - std::ssize(top(count)), stack.end()); }

  /// Carries out one of the `pop`, `dup` and `swap` family.
  void shuffle(const OpcodeInfo& opcode) {
    std::array<Type, 4> moved;
    for (size_t i = opcode.popped_slots; i > 0; --i) moved[i - 1] = pop_slot();
    for (const char digit : opcode.pushes) push_slot(moved[digit - '0']);
  }

  /// Returns the index after the value.
  size_t store(size_t index, Type type) {
    store_slot(index++, type);
    if (type.is_wide()) store_slot(index++, type.high_half());
    return index;
  }

  void store_slot(size_t index, Type type) {
    if (locals[index] != type || !subroutines.empty()) locals_changed = true;
    locals[index] = type;
    for (Subroutine& subroutine : subroutines) subroutine.written[index] = true;
  }

  const Subroutine* find_subroutine(uint32_t entry_bci) const {
    const auto found = std::find_if(subroutines.begin(), subroutines.end(),
                                    [&](const Subroutine& subroutine) { return subroutine.entry_bci == entry_bci; });
    return found == subroutines.end() ? nullptr : &*found;
  }

  std::vector<Type> locals;
  std::vector<Type> stack;
  std::vector<Subroutine> subroutines;  ///< Outermost first.
  uint16_t max_stack = 0;
  bool this_uninitialized = false;  ///< In a constructor, until another has been called on every path.
  bool locals_changed = false;      ///< Lets an analysis revisit exception handlers only when it has news for them.
};

}  // namespace heddle::classfile
