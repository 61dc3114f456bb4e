#include "src/sweep/report/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace heddle::cli {
namespace {

/// How many of `count` values lie outside the interval at each end. The number below the true median is binomial.
size_t values_outside(size_t count) {
  double log_chance = -static_cast<double>(count) * std::log(2.0);
  double tail = std::exp(log_chance);
  for (size_t outside = 1;; ++outside) {
    log_chance += std::log(static_cast<double>(count - outside + 1) / static_cast<double>(outside));
    tail += std::exp(log_chance);
    if (tail > 0.025) return outside - 1;
  }
}

}  // namespace

Estimate median_of(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t count = values.size();
  const size_t outside = values_outside(count);
  return {values[(count - 1) / 2] / 2 + values[count / 2] / 2, values[outside], values[count - 1 - outside]};
}

std::optional<Estimate> ratio_of(const Estimate& value, const Estimate& baseline) {
  if (value.low <= 0 || baseline.low <= 0 || !std::isfinite(value.high / baseline.low)) return std::nullopt;
  return Estimate{value.value / baseline.value, value.low / baseline.high, value.high / baseline.low};
}

}  // namespace heddle::cli
