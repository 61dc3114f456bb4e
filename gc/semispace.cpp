// Whole-heap copying. Every collection moves all live objects to the idle half:
//
//     | low half | eden | high half |
//
// New objects go to the eden rather than after the survivors, so every cycle allocates in the same pages: they stay in
// cache, and the process holds one cycle's garbage instead of two. What the eden cannot take follows the survivors.
// With the eden in the middle, the condemned spaces are always one address range.

#include "gc/semispace.hpp"

#include <algorithm>
#include <utility>

#include "gc/collection.hpp"
#include "gc/evacuator.hpp"
#include "gc/tracer.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kLargestEden = 2 * kGiB;
/// The idle half keeps this much resident. Past it, faulting pages in again costs little beside the copying.
constexpr size_t kIdleBytesKept = 32 * kMiB;

constexpr size_t half_size(size_t max_heap) { return align_up(max_heap + kReserveSize, kHugePageSize); }

static_assert(kLowestAddress + kMetadataSize + 2 * half_size(kLargestSemispaceHeap) + kLargestEden < kHeapAddressLimit);

/// Verification does without an eden, because a stale pointer into memory that is reused at once cannot fault.
size_t eden_size(const Config& config) {
  return config.verify ? 0 : std::min(half_size(config.max_heap), kLargestEden);
}

class Semispace final : public Collector {
 public:
  explicit Semispace(const Config& config)
      : protect_idle_half_(config.verify),
        reservation_(2 * half_size(config.max_heap) + eden_size(config)),
        survivors_(reservation_.take(half_size(config.max_heap))),
        eden_(reservation_.take(eden_size(config))),
        idle_(reservation_.take(half_size(config.max_heap))) {}

  const CollectorTraits& traits() const override {
    static constexpr CollectorTraits kTraits{BarrierKind::None, AllocationPath::BumpPointer};
    return kTraits;
  }

  Block claim(size_t bytes) override {
    const Block block = eden_.claim(bytes);
    return block ? block : survivors_.claim(bytes);
  }

  CollectionResult collect(Collection& collection) override {
    if (protect_idle_half_) idle_.set_accessible(true);
    const Evacuator evacuator(std::min(survivors_.begin(), eden_.begin()), std::max(survivors_.end(), eden_.end()),
                              idle_.begin());
    Tracer tracer(evacuator, collection.references());
    collection.run(tracer);

    const auto copied = static_cast<size_t>(tracer.policy().top() - idle_.begin());
    idle_.claim(copied);
    std::swap(survivors_, idle_);
    idle_.clear();
    eden_.clear();
    if (protect_idle_half_) idle_.set_accessible(false);
    return {.live_bytes = copied, .copied_bytes = copied};
  }

  void release_idle_memory(size_t budget) override {
    eden_.release_beyond(budget);
    idle_.release_beyond(kIdleBytesKept);
  }

  std::vector<std::span<std::byte>> occupied() const override { return {survivors_.occupied(), eden_.occupied()}; }

 private:
  const bool protect_idle_half_;
  Reservation reservation_;
  BumpSpace survivors_;
  BumpSpace eden_;
  BumpSpace idle_;
};

}  // namespace

std::unique_ptr<Collector> create_semispace(const Config& config) { return std::make_unique<Semispace>(config); }

}  // namespace heddle::gc
