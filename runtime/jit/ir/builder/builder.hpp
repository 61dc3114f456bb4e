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

/// How many arguments a call passes in registers. The rest go in the scratch area, each at its slot.
inline constexpr size_t kRegisterArguments = 8;

/// In a seeded run, the most bytes that the interpreter's frames would take for one piece of code's scopes.
inline constexpr uint32_t kMostInlinedDepth = 16 << 10;

struct BuildRequest {
  Method* method;
  std::optional<LoopEntry> loop;
  bool inlines = true;
  /// Unless null, each call counts this down, and traps when it is spent.
  std::atomic<int32_t>* calls_until_trap = nullptr;
  /// For code that has no interpreter to fall back on. See ahead_of_time.hpp.
  bool is_ahead_of_time = false;
  /// Whether the interpreter's counts tell what is usual.
  bool has_profile = true;

  /// Whether the argument at that position is an input of the call and a `Parameter` of the callee.
  bool passes_directly(size_t position) const { return position < kRegisterArguments || is_ahead_of_time; }
};

/// What the graph takes to be so. Code that is made from it must die when one stops holding.
struct Assumptions {
  std::vector<Method*> not_overridden;
  /// Constants: a CallSite and its target.
  std::vector<std::pair<Node*, Node*>> call_site_targets;
};

/// Memory past the frame that marks the running compiled code. Nothing in it survives a call or a poll.
inline Slot* scratch_area(Thread& thread) { return thread.frame->operands(); }

struct Built {
  Assumptions assumptions;
  /// With that of inlined methods.
  uint32_t bytecode_size = 0;
};

/// Fills an empty graph from a method's bytecode and profile. Throws `Bailout`. Unless ahead of time, loads and
/// resolves nothing.
Built build_graph(Graph& graph, Thread& compiler, const BuildRequest& request);

}  // namespace heddle::runtime::jit
