#include "gc/sizing.hpp"

#include <algorithm>

#include "gc/low_memory.hpp"

namespace heddle::gc {
namespace {

/// Fits in a last-level cache, and takes a short program through few page faults.
constexpr size_t kSmallestBudget = 16 * kMiB;
/// A collection costs in proportion to the live bytes, so this ratio bounds the copying per allocated byte.
constexpr size_t kBudgetPerLiveByte = 4;
/// The budget pauses here while the live bytes grow by `kModestLiveBytes`, which keeps a mid-sized program, such as
/// one with 100,000 threads, small in memory.
constexpr size_t kModestBudget = 56 * kMiB;
constexpr size_t kModestLiveBytes = 32 * kMiB;

size_t excess(size_t amount, size_t threshold) { return amount - std::min(amount, threshold); }

}  // namespace

size_t allocation_budget(const Config& config, size_t live_bytes) {
  if (config.stress_bytes != 0) return config.stress_bytes;
  if (config.nursery_size != 0) return config.nursery_size;
  const size_t ceiling = std::max(kModestBudget, kBudgetPerLiveByte * excess(live_bytes, kModestLiveBytes));
  const size_t budget = std::clamp(kBudgetPerLiveByte * live_bytes, kSmallestBudget, ceiling);
  return std::max(budget, excess(config.initial_heap, live_bytes));
}

}  // namespace heddle::gc
