// Methods with small or hot bodies that are much quicker without a frame or a JNI transition. Each gives exactly the
// original's result.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

template <typename To, typename From>
To same_bits(From value) {
  return std::bit_cast<To>(value);
}

double square_root(double value) { return __builtin_sqrt(value); }

}  // namespace

void add_intrinsic_natives() {
  add_natives("java/lang/Float", {
                                     leaf<same_bits<int32_t, float>>("floatToRawIntBits"),
                                     leaf<same_bits<float, int32_t>>("intBitsToFloat"),
                                 });
  add_natives("java/lang/Double", {
                                      leaf<same_bits<int64_t, double>>("doubleToRawLongBits"),
                                      leaf<same_bits<double, int64_t>>("longBitsToDouble"),
                                  });
  add_natives("java/lang/Math", {leaf<square_root>("sqrt")});
  add_natives("java/lang/StrictMath", {leaf<square_root>("sqrt")});
}

}  // namespace heddle::runtime
