#pragma once

// Structured control flow for a reducible graph. The blocks stand in a row with each loop in one piece. A jump back is
// then a branch to a `loop`, and a jump forwards is a branch out of a `block` that ends just before its target.

#include <vector>

#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit::wasm {

struct Scope {
  /// The header of a `loop`, or what follows a `block`.
  const Block* target;
  bool is_loop;
};

struct PlacedBlock {
  const Block* block;
  /// Ahead of the block so many scopes end, and then these begin, the last one first.
  uint32_t closed = 0;
  std::vector<Scope> opened = {};
};

/// Whether the block has no place of its own, but is the body of an `if` in its predecessor.
bool is_side_exit(const Block& block);

/// The last entry has no block, and only closes scopes.
std::vector<PlacedBlock> place_blocks(Graph& graph);

}  // namespace heddle::runtime::jit::wasm
