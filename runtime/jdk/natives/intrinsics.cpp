// Methods with small or hot bodies that are much quicker without a frame or a JNI transition. Each gives exactly the
// original's result, unless it says otherwise.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/classes/watcher.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

template <typename To, typename From>
To same_bits(From value) {
  return std::bit_cast<To>(value);
}

double square_root(double value) { return __builtin_sqrt(value); }

template <double (*Function)(double)>
double of_one(double value) {
  return Function(value);
}

/// C gives 1 for a base of 1 whatever the exponent, and for -1 to an infinite one.
double power(double base, double exponent) {
  return std::fabs(base) == 1 && !std::isfinite(exponent) ? std::numeric_limits<double>::quiet_NaN()
                                                          : std::pow(base, exponent);
}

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
  // The C library's last bit differs between its versions and between processors. Math's own code calls StrictMath.
  if (watcher != nullptr) return;
  // Math, unlike StrictMath, allows an error of one unit in the last place, which the C library keeps within.
  add_natives("java/lang/Math",
              {leaf<of_one<std::sin>>("sin"), leaf<of_one<std::cos>>("cos"), leaf<of_one<std::tan>>("tan"),
               leaf<of_one<std::exp>>("exp"), leaf<of_one<std::log>>("log"), leaf<power>("pow")});
}

}  // namespace heddle::runtime
