#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "gc/barrier.hpp"
#include "gc/low_memory.hpp"
#include "gc/sizing.hpp"
#include "gc/spaces/bump_space.hpp"

namespace heddle::gc {

class Collection;

/// How far past `Config::max_heap` allocations with `UseReserve::Yes` may go. Every collector has room for it.
inline constexpr size_t kReserveSize = kMiB;

/// Neither figure counts large objects.
struct CollectionResult {
  /// What the collector's spaces still hold.
  size_t retained_bytes;
  size_t copied_bytes;
};

/// A composition of spaces for the objects below `kLargeObjectSize`; the heap has the larger ones. The heap decides
/// when to collect, and never makes two calls at once.
class Collector {
 public:
  virtual ~Collector() = default;

  virtual CollectorTraits traits() const { return {BarrierKind::None, AllocationPath::BumpPointer}; }

  /// If not, the heap never stops the world.
  virtual bool can_collect() const { return true; }

  /// Memory for a buffer or one object. An empty block makes the heap collect, and after a whole collection it means
  /// that memory has run out. Unless `verify` is set, it must stay accessible even after a collection has emptied it.
  virtual Block claim(size_t bytes) = 0;

  /// Copies in whole objects that are expected to live long, and that name no young ones. `starts` has the offset of
  /// one in every few hundred bytes. Returns where they are, or null if there is no room.
  virtual std::byte* adopt(std::span<const std::byte> objects, std::span<const uint32_t> /*starts*/) {
    const Block block = claim(objects.size());
    if (block) std::memcpy(block.memory, objects.data(), objects.size());
    return block.memory;
  }

  /// With the world stopped and the buffers emptied: runs a `Tracer`, and then `Collection::sweep`.
  virtual CollectionResult collect(Collection& collection) = 0;

  /// Gives the OS idle memory, given what may be claimed before the next collection.
  virtual void release_idle_memory(const Sizes& sizes) = 0;

  /// The ranges in which objects may lie now.
  virtual std::vector<std::span<std::byte>> occupied() const = 0;
};

}  // namespace heddle::gc
