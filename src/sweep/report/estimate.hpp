#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace heddle::cli {

/// A value and its confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// Fewer values give an interval that is their whole range, and has less than 95% confidence.
constexpr size_t kFewestForConfidence = 6;

/// The median of one value or more. The interval is the narrowest pair of order statistics with at least 95%
/// confidence, which assumes nothing of the distribution.
Estimate median_of(std::vector<double> values);

/// The interval spans every ratio that the two intervals allow. Absent unless that is finite and positive.
std::optional<Estimate> ratio_of(const Estimate& value, const Estimate& baseline);

}  // namespace heddle::cli
