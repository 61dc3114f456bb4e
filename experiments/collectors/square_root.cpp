// A sizing plug-in. It lets the old space grow with the square root of the live data, so a small heap is collected
// rarely and a large one stays tight, and it keeps the nursery at a fixed size.

#include <cmath>

#include "gc/plugin.hpp"

namespace {

using namespace heddle::gc;

class SquareRoot final : public SizingPolicy {
 public:
  Sizes resize(const Observation& observation) override {
    if (!observation.was_young) live_ = observation.retained_bytes;
    const auto growth = static_cast<size_t>(std::sqrt(static_cast<double>(live_ + kMiB) * kBreakEven));
    return {.budget = kNursery, .whole_threshold = live_ + growth, .is_trimming = observation.was_requested};
  }

 private:
  static constexpr size_t kNursery = 16 * kMiB;
  /// The live size at which the heap may double.
  static constexpr double kBreakEven = 256 * kMiB;

  size_t live_ = 0;
};

std::unique_ptr<SizingPolicy> create_square_root(const Config& /*config*/) { return std::make_unique<SquareRoot>(); }

}  // namespace

HEDDLE_GC_PLUGIN(.name = "square-root", .summary = "grows the heap with the square root of the live data",
                 .create_sizing = create_square_root);
