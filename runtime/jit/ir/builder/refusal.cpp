#include "runtime/jit/ir/builder/refusal.hpp"

#include "runtime/classfile/opcodes.hpp"

namespace heddle::runtime::jit {
namespace {

/// Bits of liveness, one for each local at each bci.
constexpr size_t kMostAnalysed = size_t{32} << 20;

/// The library marks the frames whose locals the VM reads in a stack walk.
bool is_inspected(const Method& method) {
  const std::string_view holder = method.holder->name;
  if (holder != "java/security/AccessController" && holder != "java/lang/Thread" &&
      holder != "java/lang/VirtualThread" && !holder.starts_with("java/lang/ScopedValue")) {
    return false;
  }
  const classfile::Bytes bytecode = method.code().bytecode;
  for (uint32_t bci = 0; bci < bytecode.size(); bci += classfile::instruction_length(bytecode, bci)) {
    const classfile::Instruction instruction = classfile::decode(bytecode, bci);
    if (instruction.opcode == classfile::Opcode::Invokestatic &&
        method.holder->pool().member_ref(instruction.index).name == "ensureMaterializedForStackWalk") {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string_view refusal_of(const Method& method) {
  if (!method.is_interpreted()) return "it has no bytecode";
  if (method.code().bytecode.size() * method.max_locals > kMostAnalysed ||
      method.max_locals + method.code().max_stack >= UINT16_MAX) {
    return "it has too many locals";
  }
  return is_inspected(method) ? "the VM reads its frames" : "";
}

}  // namespace heddle::runtime::jit
