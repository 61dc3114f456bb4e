#pragma once

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/ir/known_memory.hpp"

namespace heddle::runtime::jit {

struct Loop {
  Block* header;
  /// In order, with those of inner loops.
  List<Block*> blocks;
  Loop* outer = nullptr;
  WriteSet writes = 0;

  Block& preheader() const { return *header->predecessors[0]; }
  Block& latch() const { return *header->predecessors[1]; }

  bool contains(const Block* block) const {
    const Loop* loop = block != nullptr ? block->loop : nullptr;
    while (loop != nullptr && loop != this) loop = loop->outer;
    return loop != nullptr;
  }
  bool is_invariant(const Node* node) const { return !contains(node->block); }
};

/// Sets each block's `loop`. An inner loop comes before the one around it.
std::vector<Loop*> find_loops(Graph& graph);

/// Whether a block is rare beside the loop or the method that it is in.
bool is_cold(const Block& block);

}  // namespace heddle::runtime::jit
