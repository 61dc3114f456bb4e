#pragma once

#include <cstdint>

#include "threading/distribution.hpp"

namespace heddle::runtime::jit {

struct Statistics {
  /// Its count is that of compilations.
  threading::Distribution compile_ns;
  /// Of those, the ones that enter at a loop.
  uint64_t loop_entries = 0;
  /// With that of inlined methods.
  uint64_t bytecode_bytes = 0;
  uint64_t code_bytes = 0;
  uint64_t freed_code_bytes = 0;
  /// Hot methods that stay interpreted because the compiler cannot take them.
  uint64_t refused_methods = 0;
  /// Frames given back to the interpreter.
  uint64_t deoptimisations = 0;
  /// Pieces of code that died of a new class or a call site's new target.
  uint64_t invalidations = 0;
};

}  // namespace heddle::runtime::jit
