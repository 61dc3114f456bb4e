// Whole-heap copying. Every collection moves all live objects to the idle half:
//
//     | low half | eden | high half |
//
// New objects go to the eden rather than after the survivors, so every cycle allocates in the same pages: they stay in
// cache, and the process holds one cycle's garbage instead of two. What the eden cannot take follows the survivors.
// With the eden in the middle, the condemned spaces are always one address range.

#include <algorithm>
#include <utility>

#include "gc/collector.hpp"
#include "gc/collectors/collectors.hpp"
#include "gc/spaces/copy_buffer.hpp"
#include "gc/tracing/evacuator.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kLargestEden = 2 * kGiB;
/// The idle half keeps this much resident. Past it, faulting pages in again costs little beside the copying.
constexpr size_t kIdleBytesKept = 32 * kMiB;

size_t half_size(const Config& config) { return room_for_copies(config.max_heap + kReserveSize, config.threads); }

/// Verification does without an eden, because a stale pointer into memory that is reused at once cannot fault.
size_t eden_size(const Config& config) { return config.verify ? 0 : std::min(half_size(config), kLargestEden); }

class CopyAll : public Evacuator {
 public:
  CopyAll(RefRange condemned, CopyTarget& target) : Evacuator(condemned), buffer_(target) {}

  [[gnu::always_inline]] bool keep(Ref& slot) {
    return evacuate(slot, [&](size_t size) { return buffer_.take(size); });
  }
  void finish() { buffer_.retire(); }

 private:
  CopyBuffer buffer_;
};

class Semispace final : public Collector {
 public:
  explicit Semispace(const Config& config)
      : config_(config),
        reservation_(2 * half_size(config) + eden_size(config)),
        survivors_(reservation_.take(half_size(config))),
        eden_(reservation_.take(eden_size(config))),
        idle_(reservation_.take(half_size(config))) {}

  Block claim(size_t bytes) override {
    const Block block = eden_.claim(bytes);
    return block ? block : survivors_.claim(bytes);
  }

  CollectionResult collect(Collection& collection) override {
    if (config_.verify) idle_.set_accessible(true);
    const RefRange condemned(std::min(survivors_.begin(), eden_.begin()), std::max(survivors_.end(), eden_.end()));
    CopyTarget target{&idle_};
    Tracer tracer(collection, CopyAll(condemned, target), config_.order);
    tracer.run();
    collection.sweep(tracer);

    std::swap(survivors_, idle_);
    idle_.clear();
    eden_.clear();
    if (config_.verify) idle_.set_accessible(false);
    return {.retained_bytes = survivors_.used(), .copied_bytes = survivors_.used()};
  }

  void release_idle_memory(const Sizes& sizes) override {
    eden_.release_beyond(sizes.budget);
    survivors_.release_beyond(kIdleBytesKept);
    idle_.release_beyond(kIdleBytesKept);
  }

  std::vector<std::span<std::byte>> occupied() const override { return {survivors_.occupied(), eden_.occupied()}; }

 private:
  const Config& config_;
  Reservation reservation_;
  BumpSpace survivors_;
  BumpSpace eden_;
  BumpSpace idle_;
};

}  // namespace

constinit const CollectorInfo kSemispace{
    .name = "semispace",
    .summary = "copies the whole heap at each collection",
    .largest_heap = 9 * kGiB,
    .create = create_collector<Semispace>,
};

}  // namespace heddle::gc
