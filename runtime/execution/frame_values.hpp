#pragma once

#include <vector>

#include "runtime/execution/activation.hpp"

namespace heddle::runtime {

/// A copy of one call's slots as the interpreter would have them. Its references are stale after a collection.
struct FrameValues {
  struct Value {
    Slot bits = 0;
    bool is_reference = false;
  };

  std::vector<Value> locals;
  /// Without the arguments of a call in progress.
  std::vector<Value> operands;
};

/// A native method has none. In compiled code a dead value is 0, and an object that was never allocated is null.
/// Does not collect.
FrameValues values_of(const Activation& activation);

}  // namespace heddle::runtime
