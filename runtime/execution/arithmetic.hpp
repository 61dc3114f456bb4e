#pragma once

// The operations whose Java result C++ leaves undefined or defines otherwise.

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace heddle::runtime::arithmetic {

template <typename T>
using Unsigned = std::make_unsigned_t<T>;

template <typename T>
T add(T a, T b) {
  return static_cast<T>(static_cast<Unsigned<T>>(a) + static_cast<Unsigned<T>>(b));
}

template <typename T>
T subtract(T a, T b) {
  return static_cast<T>(static_cast<Unsigned<T>>(a) - static_cast<Unsigned<T>>(b));
}

template <typename T>
T multiply(T a, T b) {
  return static_cast<T>(static_cast<Unsigned<T>>(a) * static_cast<Unsigned<T>>(b));
}

/// `b` must not be zero.
template <typename T>
T divide(T a, T b) {
  return b == -1 ? subtract<T>(0, a) : a / b;
}

template <typename T>
T remainder(T a, T b) {
  return b == -1 ? 0 : a % b;
}

template <typename T>
inline constexpr int kShiftMask = 8 * sizeof(T) - 1;

template <typename T>
T shift_left(T a, int32_t distance) {
  return static_cast<T>(static_cast<Unsigned<T>>(a) << (distance & kShiftMask<T>));
}

template <typename T>
T shift_right(T a, int32_t distance) {
  return a >> (distance & kShiftMask<T>);
}

template <typename T>
T shift_right_unsigned(T a, int32_t distance) {
  return static_cast<T>(static_cast<Unsigned<T>>(a) >> (distance & kShiftMask<T>));
}

/// Truncates, saturates, and takes NaN to zero.
template <typename Integer, typename Real>
Integer to_integer(Real value) {
  using Limits = std::numeric_limits<Integer>;
  if (value >= static_cast<Real>(Limits::max())) return Limits::max();
  if (value <= static_cast<Real>(Limits::min())) return Limits::min();
  return std::isnan(value) ? 0 : static_cast<Integer>(value);
}

/// -1, 0 or 1, and `unordered` if either is NaN.
template <typename T>
int32_t compare(T a, T b, int32_t unordered = 0) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isunordered(a, b)) return unordered;
  }
  return (a > b) - (a < b);
}

}  // namespace heddle::runtime::arithmetic
