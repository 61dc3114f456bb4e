#pragma once

// What the two halves of quickening share: quickening.cpp has the instructions that stand alone, and
// quickening_linked.cpp those that name a constant-pool entry.

#include "runtime/classfile/opcodes.hpp"
#include "runtime/execution/thread.hpp"
#include "runtime/interpreter/cells.hpp"

namespace heddle::runtime {

/// An instruction being quickened.
struct Quickening {
  Thread& thread;
  Method& method;
  classfile::Instruction instruction;
  Cell* cell;
  bool may_keep = true;

  Class& caller() const { return *method.holder; }

  /// Writes the small operand and then one to each following cell, and returns `op`.
  template <typename... Operands>
  Op emit(Op op, uint32_t small, Operands... operands) const {
    cell->small = static_cast<uint16_t>(small);
    [[maybe_unused]] Cell* next = cell;
    (((++next)->word() = word_of(operands)), ...);
    return op;
  }

 private:
  static uint32_t word_of(const void* metadata) { return compress(metadata); }
  static uint32_t word_of(uint32_t word) { return word; }
};

/// Resolves the instruction, writes its operands and returns its operation.
Op choose_operation(Quickening& site);
Op quicken_linked(Quickening& site);
/// Publishes it, so that the instruction is not resolved again.
void keep_operation(const Quickening& site, Op op);

/// Testing null resolves no class, and leaves the same zero on the stack for `checkcast` and `instanceof`. Returns
/// `Skip`, for this once, if the instruction is such a test, and otherwise `Quicken`.
Op skip_null_test(const Method& method, Cell* cell, uint32_t bci, const Slot* operands_end);

/// The instance field that a `getfield` at `bci` names in the method's own class, or null if it is another instruction
/// or its resolution could load a class or fail. Always null in a seeded or traced run, which sees each access.
const Field* own_field_at(const Method& method, uint32_t bci);

}  // namespace heddle::runtime
