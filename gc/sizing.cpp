#include "gc/sizing.hpp"

#include <algorithm>

#include "gc/low_memory.hpp"
#include "threading/clock.hpp"

namespace heddle::gc {
namespace {

size_t excess(size_t amount, size_t threshold) { return amount - std::min(amount, threshold); }

size_t scaled(size_t bytes, double factor) { return static_cast<size_t>(static_cast<double>(bytes) * factor); }

/// For a collector that traces the whole heap each time.
class WholeHeapRatio final : public SizingPolicy {
 public:
  explicit WholeHeapRatio(const Config& config) : config_(config) {}

  Sizes resize(const Observation& observation) override {
    const size_t live = observation.retained_bytes;
    size_t budget = scaled(live, config_.ratio.value_or(kDefaultRatio));
    if (!config_.ratio) {
      budget = std::min(budget, std::max(kModestBudget, scaled(excess(live, kModestLiveBytes), kDefaultRatio)));
    }
    return {.budget = std::max({budget, kSmallestBudget, excess(config_.initial_heap, live)})};
  }

 private:
  /// Fits in a last-level cache, and takes a short program through few page faults.
  static constexpr size_t kSmallestBudget = 16 * kMiB;
  /// A collection costs in proportion to the live bytes, so this ratio bounds the copying per allocated byte.
  static constexpr double kDefaultRatio = 4;
  /// The budget pauses here while the live bytes grow by `kModestLiveBytes`, which keeps a mid-sized program, such as
  /// one with 100,000 threads, small in memory.
  static constexpr size_t kModestBudget = 56 * kMiB;
  static constexpr size_t kModestLiveBytes = 32 * kMiB;

  const Config& config_;
};

class GenerationalRatio : public SizingPolicy {
 public:
  explicit GenerationalRatio(const Config& config) : config_(config) {}

  Sizes resize(const Observation& observation) override {
    allocated_ += observation.allocated_bytes;
    since_whole_ns_ += observation.running_ns;
    if (observation.was_young) {
      // Quick to rise and slow to fall, since a program's phases come round again.
      survivors_ = observation.copied_bytes > survivors_ ? (survivors_ + observation.copied_bytes) / 2
                                                         : survivors_ - (survivors_ - observation.copied_bytes) / 8;
    } else {
      // Tracing a heap that is still filling up frees nothing, so the next attempt comes later.
      const size_t growth = excess(retained_, live_);
      is_filling_ =
          !observation.was_requested && growth != 0 && excess(observation.retained_bytes, live_) > growth / 4 * 3;
      live_ = observation.retained_bytes;
      since_whole_ns_ = 0;
      patience_ns_ = std::max(kLeastPatienceNs, kPatiencePerPause * observation.pause_ns);
      if (observation.was_requested) survivors_ /= 2;
    }
    retained_ = observation.retained_bytes;
    // A large nursery must first be faulted in, which pays only in a program that has shown that it allocates much.
    const size_t earned = std::max(allocated_, config_.initial_heap / kHeapPerNurseryByte);
    const size_t wanted = std::min({kNurseryPerSurvivor * survivors_, earned, kLargestNursery});
    const size_t nursery = std::min(std::max(wanted, kSmallestNursery), config_.max_heap / kHeapPerNurseryByte);

    const double ratio = config_.ratio.value_or(is_filling_ ? kFillingRatio : kDefaultRatio);
    const size_t growth = std::max({scaled(live_, ratio), kSmallestGrowth, nursery});
    size_t threshold = std::max(live_ + growth, excess(config_.initial_heap, std::max(nursery, config_.nursery_size)));
    // Old data may die while nothing is promoted, and only a whole collection would find out.
    const bool is_overdue = since_whole_ns_ > patience_ns_;
    if (is_overdue) threshold = std::max(kSmallestGrowth, config_.initial_heap);
    return {.budget = nursery, .whole_threshold = threshold, .is_trimming = observation.was_requested};
  }

 private:
  /// Stays in a last-level cache.
  static constexpr size_t kSmallestNursery = 8 * kMiB;
  static constexpr size_t kLargestNursery = 512 * kMiB;
  /// Copying a byte costs about as much as allocating and using three, so this keeps copying below a tenth of the time.
  static constexpr size_t kNurseryPerSurvivor = 32;
  static constexpr size_t kHeapPerNurseryByte = 3;
  static constexpr double kDefaultRatio = 1;
  static constexpr double kFillingRatio = 3;
  static constexpr size_t kSmallestGrowth = 48 * kMiB;
  static constexpr int64_t kLeastPatienceNs = 20'000 * threading::kMillisecond;
  static constexpr int64_t kPatiencePerPause = 200;

  const Config& config_;
  size_t allocated_ = 0;
  /// A running average of what young collections copy.
  size_t survivors_ = 0;
  /// What the last collection left, and the last whole one.
  size_t retained_ = 0;
  size_t live_ = 0;
  bool is_filling_ = false;
  int64_t since_whole_ns_ = 0;
  int64_t patience_ns_ = 0;
};

class PauseGoal final : public GenerationalRatio {
 public:
  explicit PauseGoal(const Config& config) : GenerationalRatio(config), goal_ns_(config.pause_goal_ns) {}

  Sizes resize(const Observation& observation) override {
    Sizes sizes = GenerationalRatio::resize(observation);
    if (observation.was_young) {
      const double headroom = static_cast<double>(goal_ns_) / static_cast<double>(observation.pause_ns + 1);
      nursery_ = scaled(nursery_, std::clamp(kAim * headroom, kFastestFall, kFastestRise));
    }
    sizes.budget = nursery_ = std::min(std::max(nursery_, kSmallestNursery), sizes.budget);
    return sizes;
  }

 private:
  static constexpr size_t kSmallestNursery = 256 * kKiB;
  /// Pauses vary, so their middle must lie below the goal.
  static constexpr double kAim = 0.7;
  static constexpr double kFastestFall = 0.25;
  static constexpr double kFastestRise = 1.25;

  const int64_t goal_ns_;
  size_t nursery_ = kMiB;
};

class Fixed final : public SizingPolicy {
 public:
  explicit Fixed(const Config& config)
      : sizes_{find_collector(config.collector).is_generational ? config.max_heap / 4 : config.max_heap,
               config.max_heap} {}

  Sizes resize(const Observation& /*observation*/) override { return sizes_; }

 private:
  const Sizes sizes_;
};

}  // namespace

std::unique_ptr<SizingPolicy> create_ratio_sizing(const Config& config) {
  if (find_collector(config.collector).is_generational) return std::make_unique<GenerationalRatio>(config);
  return std::make_unique<WholeHeapRatio>(config);
}

std::unique_ptr<SizingPolicy> create_fixed_sizing(const Config& config) { return std::make_unique<Fixed>(config); }

std::unique_ptr<SizingPolicy> create_pause_sizing(const Config& config) { return std::make_unique<PauseGoal>(config); }

}  // namespace heddle::gc
