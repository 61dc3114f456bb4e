#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "gc/config.hpp"

namespace heddle::gc {

/// What a sizing policy learns of a collection. As the heap is made, it is told of a whole one that found nothing.
struct Observation {
  bool was_young = false;
  /// The program asked for it, as with `System.gc()`.
  bool was_requested = false;
  /// Since the collection before.
  size_t allocated_bytes = 0;
  size_t copied_bytes = 0;
  /// What the heap still holds. After a young collection that includes the old garbage.
  size_t retained_bytes = 0;
  int64_t pause_ns = 0;
  /// From the end of the collection before to the start of this one.
  int64_t running_ns = 0;
};

struct Sizes {
  /// How many bytes may be allocated before the next collection: in a generational collector, the nursery.
  size_t budget = 0;
  /// The next collection is a whole one if the heap retains more than this.
  size_t whole_threshold = 0;
  /// Give back all the memory that is idle now, even if it will soon be needed.
  bool is_trimming = false;
};

/// Decides when to collect. The heap overrides the budget with `stress` or `nursery`, and lowers both sizes to what
/// `Config::max_heap` allows.
class SizingPolicy {
 public:
  virtual ~SizingPolicy() = default;

  /// Called with the world stopped.
  virtual Sizes resize(const Observation& observation) = 0;
};

/// The heap grows in proportion to the live data, and a nursery in proportion to what survives it.
std::unique_ptr<SizingPolicy> create_ratio_sizing(const Config& config);
/// All of `Config::max_heap` is used from the start.
std::unique_ptr<SizingPolicy> create_fixed_sizing(const Config& config);
/// As `ratio`, with a nursery that shrinks until young pauses meet `Config::pause_goal_ns`.
std::unique_ptr<SizingPolicy> create_pause_sizing(const Config& config);

}  // namespace heddle::gc
