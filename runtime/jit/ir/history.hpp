#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/execution/compiled_code.hpp"

namespace heddle::runtime {

/// What the compiler has learnt of a method. Any thread may use it.
struct MethodHistory {
  /// A bit for each `TrapReason` that has come up at each bci. Null until the first.
  std::atomic<std::atomic<uint8_t>*> traps = nullptr;
  /// The nodes in its latest code, inlined methods included.
  std::atomic<uint32_t> compiled_size = 0;
  std::atomic<uint32_t> compilations = 0;
  /// The count of back-edges from which a loop may be compiled again.
  std::atomic<uint32_t> loop_threshold = 0;
  /// Code that enters it at a loop, chained.
  std::atomic<CompiledCode*> loop_entries = nullptr;
  /// How often its code has died of a call site's new target.
  std::atomic<uint8_t> call_site_changes = 0;
  /// A compilation of the whole method, or of a loop, is waiting or under way.
  std::atomic<bool> is_requested = false;
  std::atomic<bool> loop_is_requested = false;
  /// It stays interpreted, and is never inlined.
  std::atomic<bool> is_refused = false;
};

/// Makes it if need be. None of these collects.
MethodHistory& history_of(Method& method);
bool has_trapped(const Method& method, uint32_t bci, TrapReason reason);
void record_trap(Method& method, uint32_t bci, TrapReason reason);

}  // namespace heddle::runtime
