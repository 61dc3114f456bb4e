#pragma once

#include <atomic>

#include "runtime/jit/config.hpp"
#include "runtime/jit/x64/stubs.hpp"

namespace heddle::runtime::jit {

/// What the files of this folder share. Set by `start`.
struct JitState {
  Config config;
  x64::Stubs stubs{};
  /// For `Config::deoptimise_every`.
  std::atomic<int32_t> calls_until_trap = 0;
};

inline JitState& shared = *new JitState;

}  // namespace heddle::runtime::jit
