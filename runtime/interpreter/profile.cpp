#include "runtime/interpreter/profile.hpp"

#include <atomic>

#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/opcodes.hpp"
#include "runtime/interpreter/watching.hpp"

namespace heddle::runtime {
namespace {

Op op_at(const Method& method, uint32_t bci) {
  if (method.entry == 0) return Op::Quicken;
  if (watcher != nullptr) return settled_operation(method, bci);
  return std::atomic_ref(cells_of(method)[bci].op).load(std::memory_order_acquire);
}

}  // namespace

void CallProfile::record_other(uint32_t type) {
  Receiver* rarest = receivers.data();
  for (Receiver& receiver : receivers) {
    if (receiver.type == type) {
      receiver.count++;
      return;
    }
    if (receiver.count < rarest->count) rarest = &receiver;
  }
  // The rarest class wears away, so one that becomes common later still gets a place.
  overflowed |= rarest->type != 0;
  if (rarest->count-- <= 1) *rarest = {type, 1};
}

bool was_reached(const Method& method, uint32_t bci) { return op_at(method, bci) != Op::Quicken; }

BranchProfile branch_profile(const Method& method, uint32_t bci) {
  if (!was_reached(method, bci)) return {};
  Cell* cell = cells_of(method) + bci;
  return {cell[1].word(), cell[2].word()};
}

const CallProfile* call_profile(const Method& method, uint32_t bci) {
  const Op op = op_at(method, bci);
  const bool dispatches = op == Op::InvokeVirtual || op == Op::InvokeInterface || op == Op::InvokeSelected;
  return dispatches ? cells_of(method)[bci + 1].pointer<CallProfile>() : nullptr;
}

const LinkedCall* linked_call(const Method& method, uint32_t bci) {
  const Op op = op_at(method, bci);
  return op == Op::InvokeDynamic || op == Op::InvokePolymorphic ? cells_of(method)[bci + 1].pointer<LinkedCall>()
                                                                : nullptr;
}

uint32_t passing_class(const Method& method, uint32_t bci) {
  return was_reached(method, bci) ? cells_of(method)[bci + 2].word() : 0;
}

void forget_profile(Method& method) {
  method.calls = method.back_edges = 0;
  if (method.entry == 0 || !method.is_interpreted()) return;
  const classfile::Bytes bytecode = method.code().bytecode;
  for (uint32_t bci = 0; bci < bytecode.size();) {
    const classfile::Instruction instruction = classfile::decode(bytecode, bci);
    Cell* cell = cells_of(method) + bci;
    if (info(instruction.opcode).flow == classfile::Flow::Branch) {
      cell[1].word() = cell[2].word() = 0;
    } else if (const CallProfile* profile = call_profile(method, bci)) {
      *cell[1].pointer<CallProfile>() = {profile->resolved};
    }
    bci = instruction.next_bci();
  }
}

}  // namespace heddle::runtime
