#pragma once

#include <memory>
#include <vector>

#include "gc/barrier.hpp"
#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/x64/stubs.hpp"

namespace heddle::runtime::jit::x64 {

/// What the code will run with.
struct Target {
  const Stubs& stubs;
  gc::CollectorTraits collector;
  /// As in `VmState`.
  uint32_t loop_poll_interval;
};

/// Code that has no address yet.
struct MachineCode {
  /// The most that a site's mark can span.
  static constexpr size_t kMostSize = size_t{1} << (32 - CompiledCode::kSiteIndexBits);

  std::unique_ptr<std::byte[]> bytes;
  /// The instructions, and then room for the objects.
  uint32_t code_size = 0;
  uint32_t size = 0;
  /// Constants, in the order of `CompiledCode::objects`.
  std::vector<const Node*> objects;
  /// For `InstalledCode`.
  std::vector<Extent> skipped_locks;
  /// The ends of the calls of stubs.
  std::vector<std::pair<uint32_t, const void*>> stub_calls;
  /// Where the code of each node starts.
  std::vector<std::pair<uint32_t, const Node*>> origins;

  /// Copies it to `start`, and sets `code.start` and `code.objects`, which are left null.
  void place_at(std::byte* start, CompiledCode& code) const;
};

/// Fills the tables of `code`. The `kept` constants come first among the objects. Throws `Bailout`.
MachineCode generate_code(Graph& graph, const Target& target, std::span<Node* const> kept, CompiledCode& code);

}  // namespace heddle::runtime::jit::x64
