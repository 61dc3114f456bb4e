#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::threading {

/// SplitMix64. Unlike the standard library's distributions, it gives the same choices on every platform.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : state_(seed) {}

  constexpr uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /// `bound` is positive and far below 2^64.
  constexpr size_t below(size_t bound) { return next() % bound; }

 private:
  uint64_t state_;
};

}  // namespace heddle::threading
