#pragma once

#include <vector>

#include "runtime/classfile/opcodes.hpp"
#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit {

/// Instructions that run in a row under the same handlers.
struct BytecodeBlock {
  static constexpr int32_t kNone = -1;

  std::span<const classfile::Instruction> instructions;
  /// Blocks, by index. The handlers are the last of the successors.
  std::span<uint32_t> successors;
  std::span<uint32_t> handlers;
  /// For a loop's header, the index after the loop's last block; otherwise 0.
  uint32_t loop_end = 0;
  /// The header of the innermost loop around it, not counting its own.
  int32_t outer_header = kNone;
  /// Control comes here by way of the `Dispatcher`. Such a block is in no loop.
  bool is_dispatched = false;
  /// How often the interpreter has run it, and for a header how often it does for each entry into the loop.
  float count = 0;
  float trips = 1;

  uint32_t bci() const { return instructions.front().bci; }
};

/// A method's reachable blocks, each after those that lead to it and with each loop in one piece.
class BytecodeFlow {
 public:
  /// Throws `Bailout` for subroutines and for a loop with two ways in, unless it `may_dispatch`.
  BytecodeFlow(Graph& graph, Method& method, bool may_dispatch);

  std::span<const BytecodeBlock> blocks() const { return blocks_; }
  /// The index of the block that starts at `bci`, or `BytecodeBlock::kNone`.
  int32_t block_at(uint32_t bci) const { return block_at_[bci]; }

  /// Whether the instruction, or one after it, may read the local before writing it. In a seeded run, also whether the
  /// interpreter's frame would keep an object alive by it.
  bool is_live(uint32_t bci, uint32_t local) const { return (live_[bci * words_ + local / 64] >> local % 64 & 1) != 0; }

  /// How a local that is live on entry to a block is read.
  Kind kind_of_local(uint32_t block, uint32_t local) const;

  /// For each local, whether the loop writes it.
  std::vector<bool> written_in_loop(uint32_t header) const;

 private:
  void find_blocks(Graph& graph);
  void link_blocks(Graph& graph);
  std::vector<uint32_t> reverse_postorder() const;
  void order_blocks(Graph& graph);
  void give_up_loop(uint32_t header);
  void estimate_counts();
  void find_live_locals(Graph& graph);
  void add_dead_references();
  template <typename Visit>
  void for_each_reference_local(uint32_t bci, Visit visit) const;

  Method& method_;
  bool may_dispatch_;
  bool keeps_dead_references_;
  std::span<BytecodeBlock> blocks_;
  std::span<int32_t> block_at_;
  uint32_t words_;
  std::span<uint64_t> live_;
};

/// Whether the instruction only branches on the top operand, or returns it. Paths are not merged ahead of such an
/// instruction, so that each decides it with what it knows. That threads jumps through inlined predicates.
bool decides_on_top(classfile::Opcode opcode);

}  // namespace heddle::runtime::jit
