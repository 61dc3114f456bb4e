#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gc/allocation_buffer.hpp"
#include "gc/barrier.hpp"
#include "gc/config.hpp"
#include "gc/host.hpp"
#include "gc/object.hpp"
#include "gc/statistics.hpp"

namespace heddle::gc {

/// Whether an allocation may take the heap a little past its limit, to report that the limit was reached.
enum class UseReserve : bool { No, Yes };

/// The objects of one host. Methods that take a fiber may collect, so only references in roots survive them.
class Heap {
 public:
  /// Throws std::invalid_argument if `config` is invalid, and std::runtime_error if the address space is taken.
  Heap(const Config& config, Host& host, unsigned workers);
  ~Heap();

  /// Takes `bytes` of zeroed memory, a multiple of `kObjectAlignment`, from the buffer of the calling fiber's worker,
  /// or returns null. The caller sets the header before its next poll.
  void* try_allocate(unsigned worker_index, size_t bytes) { return buffers_[worker_index].try_allocate(bytes); }

  /// The buffer that `try_allocate` uses. Its address never changes.
  AllocationBuffer& buffer(unsigned worker_index) { return buffers_[worker_index]; }

  /// Returns a zeroed object with its header set as `initialize_object` does, or null if it does not fit even after a
  /// collection that cleared soft references. May poll, so the fiber may be on another worker afterwards.
  Object* allocate(threading::Fiber& self, const Shape& shape, size_t bytes, int32_t length = 0,
                   UseReserve use_reserve = UseReserve::No);

  /// Collects the whole heap, keeping soft references.
  void collect(threading::Fiber& self);

  /// Brings the next young collection closer as allocating `bytes` would, and makes it if it is due. That bounds its
  /// pause where it must visit things outside the heap, such as new stacks.
  void charge(threading::Fiber& self, size_t bytes);

  /// While this is on, nothing is collected until the heap is full or the host asks.
  void put_off_collections(bool put_off);

  /// For `load_image`: copies in one large object, or less than `kLargeObjectSize` of others, as `Collector::adopt`.
  std::byte* adopt(std::span<const std::byte> objects, std::span<const uint32_t> starts);

  /// Must be called before the first Reference is allocated.
  void set_reference_layout(const ReferenceLayout& layout);
  /// Detaches the references that collections have cleared, chained through `discovered`. For running fibers.
  Ref take_pending_references();
  bool has_pending_references() const;

  /// Bytes that objects and workers' buffers occupy.
  size_t used() const;
  /// What `used` may reach before the next collection.
  size_t capacity() const;
  size_t max_capacity() const;

  const CollectorTraits& traits() const;
  /// A snapshot; any thread may ask.
  Statistics statistics() const;

 private:
  class State;

  std::vector<AllocationBuffer> buffers_;
  std::unique_ptr<State> state_;
};

}  // namespace heddle::gc
