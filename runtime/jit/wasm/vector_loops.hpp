#pragma once

// A simple loop over arrays is preceded by one that does the same with vector instructions, for as many rounds as are
// sure to pass the loop's tests. It leaves its progress in the loop's phis. So the loop itself does the remainder, and
// throws whatever is to be thrown, and no check has to be given up or speculated on.

#include <optional>

#include "runtime/jit/ir/loops.hpp"
#include "runtime/jit/wasm/expressions.hpp"

namespace heddle::runtime::jit::wasm {

struct VectorLoop {
  std::vector<std::string> locals;
  /// Runs once the phis have their first values.
  std::vector<std::string> lines;
};

/// Nothing if the loop does not suit.
std::optional<VectorLoop> write_vector_loop(const Loop& loop, Expressions& expressions);

}  // namespace heddle::runtime::jit::wasm
