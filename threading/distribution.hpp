#pragma once

#include <cstdint>
#include <vector>

namespace heddle::threading {

/// A log-linear histogram: at most 15 KB however many values it holds, with percentiles at most 1/32 too high and an
/// exact count, mean and maximum. Every figure of an empty one is zero. Not synchronised.
class Distribution {
 public:
  /// A negative value counts as zero.
  void record(int64_t value);
  void merge(const Distribution& other);

  [[nodiscard]] uint64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return count_ == 0 ? 0 : sum_ / static_cast<double>(count_); }
  [[nodiscard]] int64_t max() const { return max_; }

  /// The value that `fraction` (0 to 1) of all values do not exceed: 0.99 gives p99.
  [[nodiscard]] int64_t percentile(double fraction) const;

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
  double sum_ = 0;
  int64_t max_ = 0;
};

}  // namespace heddle::threading
