// Methods with small or hot bodies that are much quicker without a frame or a JNI transition. Each gives exactly the
// original's result, unless it says otherwise.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/jdk/jni/libraries.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/natives/checksums.hpp"
#include "runtime/jdk/natives/sorting.hpp"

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
  if (exponent == 2) return base * base;
  return std::fabs(base) == 1 && !std::isfinite(exponent) ? std::numeric_limits<double>::quiet_NaN()
                                                          : std::pow(base, exponent);
}

/// Up to JDK 20, StrictMath's functions are JNI ones that only compute. So they can be called as they are.
template <const std::string_view& Name, typename... Reals>
double strictly(Reals... values) {
  static const auto function = reinterpret_cast<double (*)(void* env, void* type, Reals...)>(
      jni::find_in_libjava(fmt::format("Java_java_lang_StrictMath_{}", Name)));
  if (function == nullptr) fatal(fmt::format("libjava has no StrictMath.{}", Name));
  return function(nullptr, nullptr, values...);
}

constexpr std::string_view kSin = "sin", kCos = "cos", kTan = "tan", kAsin = "asin", kAcos = "acos", kAtan = "atan",
                           kSinh = "sinh", kCosh = "cosh", kTanh = "tanh", kLog = "log", kLog10 = "log10",
                           kLog1p = "log1p", kExpm1 = "expm1", kAtan2 = "atan2";

template <const std::string_view&... Names>
void add_strict_functions() {
  add_natives("java/lang/StrictMath",
              {leaf<strictly<Names, double>>(Names)..., leaf<strictly<kAtan2, double, double>>(kAtan2)});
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
  // A seeded run must see every access, and depend on neither the processor nor the C library's version.
  if (watcher != nullptr) return;
  add_checksum_natives();
  add_sorting_natives();
  if (jdk().version <= 20)
    add_strict_functions<kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kLog, kLog10, kLog1p, kExpm1>();
  // Math, unlike StrictMath, allows an error of one unit in the last place, which the C library keeps within.
  add_natives("java/lang/Math",
              {leaf<of_one<std::sin>>("sin"), leaf<of_one<std::cos>>("cos"), leaf<of_one<std::tan>>("tan"),
               leaf<of_one<std::exp>>("exp"), leaf<of_one<std::log>>("log"), leaf<power>("pow")});
}

}  // namespace heddle::runtime
