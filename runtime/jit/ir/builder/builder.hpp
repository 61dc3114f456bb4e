#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "runtime/execution/thread.hpp"
#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit {

/// Where code takes over an interpreted frame.
struct LoopEntry {
  uint32_t bci;
  /// The monitors that the frame holds there.
  uint16_t lock_count;

  bool operator==(const LoopEntry&) const = default;
};

struct BuildRequest {
  Method* method;
  std::optional<LoopEntry> loop;
  bool inlines = true;
  /// Unless null, each call counts this down, and traps when it is spent.
  std::atomic<int32_t>* calls_until_trap = nullptr;
};

/// What the graph takes to be so. Code that is made from it must die when one stops holding.
struct Assumptions {
  std::vector<Method*> not_overridden;
  /// Constants: a CallSite and its target.
  std::vector<std::pair<Node*, Node*>> call_site_targets;
};

/// How many arguments a call passes in registers. The rest go in the scratch area, each at its slot.
inline constexpr size_t kRegisterArguments = 8;

/// Memory past the frame that marks the running compiled code. Nothing in it survives a call or a poll.
inline Slot* scratch_area(Thread& thread) { return thread.frame->operands(); }

struct Built {
  Assumptions assumptions;
  /// With that of inlined methods.
  uint32_t bytecode_size = 0;
};

/// Fills an empty graph from a method's bytecode and profile. Loads and resolves nothing. Throws `Bailout`.
Built build_graph(Graph& graph, Thread& compiler, const BuildRequest& request);

}  // namespace heddle::runtime::jit
