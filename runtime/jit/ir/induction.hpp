#pragma once

#include "runtime/jit/ir/reducer.hpp"

namespace heddle::runtime::jit {

/// A value as another one plus a constant.
struct Offset {
  Node* base;
  int64_t amount;
};

Offset split_offset(Node* value);

/// What each round of its loop adds to a header's phi, or 0 if that is not a constant.
int64_t step_of(const Node& phi);

/// Narrows the facts of a header's phis. The reducer must be at the end of the latch.
void bound_loop_phis(Reducer& reducer, Block& header);

}  // namespace heddle::runtime::jit
