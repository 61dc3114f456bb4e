#pragma once

#include <atomic>
#include <optional>

#include "runtime/jit/ir/builder/builder.hpp"

namespace heddle::runtime::jit {

/// Every `CompiledCode` is one of these.
struct InstalledCode : CompiledCode {
  std::optional<LoopEntry> loop;
  /// The method's other code that enters at a loop.
  std::atomic<InstalledCode*> next_loop_entry = nullptr;
  /// Bytes from `start`.
  uint32_t size = 0;
  /// By scope, among `values`: the objects that it has not really locked, and that its `lock_count` leaves out. The
  /// place of each is its position among all the scope's locks.
  std::vector<Extent> skipped_locks;
  std::vector<Method*> not_overridden;
  /// Indices of objects: a CallSite and its target.
  std::vector<std::pair<uint32_t, uint32_t>> call_site_targets;
  std::atomic<uint32_t> trap_count = 0;
  /// Nothing enters it any more, and `method` may have been unloaded unless a frame runs it.
  bool is_retired = false;
  /// Its frames go on in the interpreter.
  bool is_invalid = false;
};

inline InstalledCode& installed(const CompiledFrame& frame) { return static_cast<InstalledCode&>(frame.code()); }

}  // namespace heddle::runtime::jit
