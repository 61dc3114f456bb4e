#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gc/barrier.hpp"
#include "gc/low_memory.hpp"
#include "gc/space.hpp"

namespace heddle::gc {

class Collection;

/// How far past `Config::max_heap` allocations with `UseReserve::Yes` may go. Every collector has room for it.
inline constexpr size_t kReserveSize = kMiB;

struct CollectionResult {
  size_t live_bytes;
  size_t copied_bytes;
};

/// A composition of spaces. The heap decides when to collect, and never makes two calls at once.
class Collector {
 public:
  virtual ~Collector() = default;

  virtual const CollectorTraits& traits() const = 0;

  /// Memory for a buffer or one object. Succeeds while the live and claimed bytes fit in the heap and its reserve.
  virtual Block claim(size_t bytes) = 0;

  /// With the world stopped and the buffers emptied: builds a `Tracer` and has `collection` run it.
  virtual CollectionResult collect(Collection& collection) = 0;

  /// Gives the OS idle memory, given that about `budget` bytes will be claimed before the next collection.
  virtual void release_idle_memory(size_t budget) = 0;

  /// The ranges in which objects may lie now.
  virtual std::vector<std::span<std::byte>> occupied() const = 0;
};

}  // namespace heddle::gc
