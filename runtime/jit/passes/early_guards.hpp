#pragma once

#include "runtime/jit/ir/loops.hpp"
#include "runtime/jit/ir/reducer.hpp"

namespace heddle::runtime::jit {

/// Puts guards before a loop on behalf of one of its blocks. They may fail though the loop would not have, and the
/// history then rules them out: first those for blocks that only some rounds run, and then all.
class EarlyGuards {
 public:
  /// The reducer must be in the preheader.
  EarlyGuards(Reducer& reducer, const Loop& loop, const Block& block);

  /// Returns whether the test is now known to pass.
  bool ensure(Test passes) const;

 private:
  Reducer& reducer_;
  const Node& entry_;
  /// `None` if no guard may be added.
  TrapReason reason_ = TrapReason::None;
};

}  // namespace heddle::runtime::jit
