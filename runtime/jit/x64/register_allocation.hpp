#pragma once

// Linear scan, in the form that gives values a second chance: one pass over the blocks in order, which keeps track of
// what each register holds. A block starts with what its most frequent predecessor left, and the other edges make up
// the difference, so a rare call costs the common path nothing. A value is stored when it first loses its register on a
// path, and the one that gives way is the one whose next use is furthest.

#include <vector>

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/x64/sites.hpp"

namespace heddle::runtime::jit::x64 {

/// A node with its places. Its moves happen all at once: those of a `Goto`, or of a step with no node.
struct Step {
  const Node* node = nullptr;
  std::span<Location> inputs;
  std::span<Move> moves;
  Register result = kNoRegister;
  /// Whether a slow path must keep floating-point registers.
  bool holds_reals = false;
  uint32_t site = 0;
};

struct Allocation {
  /// By block. The last is for its end.
  std::vector<std::span<Step>> steps;
  uint32_t slot_count = 0;
};

/// The graph must be lowered. Its nodes are numbered anew, and its loops found.
Allocation allocate_registers(Graph& graph, SiteWriter& sites);

}  // namespace heddle::runtime::jit::x64
