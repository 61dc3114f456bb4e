#include "threading/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>

namespace heddle::threading {
namespace {

/// Each power of two is cut into 2^kPrecision buckets.
constexpr unsigned kPrecision = 5;

size_t bucket_of(uint64_t value) {
  const uint64_t shift = std::bit_width(value >> (kPrecision + 1));
  return (shift << kPrecision) + (value >> shift);
}

uint64_t highest_in(size_t bucket) {
  const size_t shift = std::max<size_t>(bucket >> kPrecision, 1) - 1;
  return ((bucket - (shift << kPrecision) + 1) << shift) - 1;
}

}  // namespace

void Distribution::record(int64_t value) {
  value = std::max<int64_t>(value, 0);
  const size_t bucket = bucket_of(value);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
  sum_ += static_cast<double>(value);
  max_ = std::max(max_, value);
}

void Distribution::merge(const Distribution& other) {
  buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
  for (size_t bucket = 0; bucket < other.buckets_.size(); ++bucket) buckets_[bucket] += other.buckets_[bucket];
  count_ += other.count_;
  sum_ += other.sum_;
  max_ = std::max(max_, other.max_);
}

int64_t Distribution::percentile(double fraction) const {
  const auto rank = static_cast<uint64_t>(std::max(1.0, std::ceil(fraction * static_cast<double>(count_))));
  uint64_t seen = 0;
  for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen >= rank) return std::min(static_cast<int64_t>(highest_in(bucket)), max_);
  }
  return max_;
}

}  // namespace heddle::threading
