#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::runtime {

/// Which instruction pushed each operand of a method.
///
/// It makes the approximations that HotSpot's null-pointer messages show: it reads the code in order and only as far
/// as the instruction of interest, and a handler starts with no knowledge of stores to locals.
class OperandSources {
 public:
  OperandSources(const classfile::ConstantPool& pool, const classfile::Code& code, uint32_t bci_of_interest);

  /// What pushed the slot `depth` below the top of the stack before `bci`; empty if that depends on the path.
  std::optional<classfile::Instruction> source(uint32_t bci, size_t depth) const;

  /// Whether a local may have been overwritten before `bci`, which must have been reached.
  bool was_stored(uint32_t bci, size_t local) const { return local >= kTrackedLocals || states_[bci]->stored[local]; }

 private:
  static constexpr size_t kTrackedLocals = 64;
  static constexpr uint32_t kNoSource = UINT32_MAX;

  struct State {
    std::vector<uint32_t> sources;
    std::bitset<kTrackedLocals> stored;
  };

  void apply(const classfile::Instruction& instruction, State& state) const;
  /// Returns whether `bci` had not been reached before.
  bool flow_to(uint32_t bci, State state);

  const classfile::ConstantPool& pool_;
  classfile::Bytes bytecode_;
  std::vector<std::optional<State>> states_;
};

}  // namespace heddle::runtime
