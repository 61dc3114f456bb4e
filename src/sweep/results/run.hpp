#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace heddle::cli {

using Words = std::vector<std::string>;
/// Names with their values, in the order in which they are shown.
using Labels = std::vector<std::pair<std::string, std::string>>;

constexpr size_t kMostRuns = 100'000;
/// Starts the name of a figure that the program itself printed.
constexpr std::string_view kMetricPrefix = "metrics.";

/// What a report puts first. Anything that is empty has a default.
struct View {
  std::string title;
  std::string baseline;  ///< AXIS=VALUE.
  std::string against;   ///< The axis to plot against.
  Words figures;
};

struct SlowSite {
  double time_to_safepoint_ns = 0;
  std::string thread;
  std::string method;
  int line = -1;
};

/// One run of a program: a line of a results file, or a `--stats` file.
struct Run {
  Words program;  ///< What all the runs of its sweep have in common.
  Labels axes;
  uint64_t configuration = 0;  ///< The place of `axes` in the matrix.
  uint64_t repetition = 0;     ///< Counts from 1; 0 for a `--stats` file.
  std::string status = "ok";   ///< Or "failed" or "timeout".
  std::string error;
  std::string started;
  Words command;
  Labels environment;  ///< The machine and the versions.
  View view;
  std::map<std::string, double> figures;  ///< By path, such as "safepoints.pause_ns.p99".
  std::map<std::string, std::vector<std::pair<double, double>>> curves;
  std::vector<SlowSite> slowest;

  bool ok() const { return status == "ok"; }
};

/// Null if there is no such name.
const std::string* find_label(const Labels& labels, std::string_view name);

/// "gc=semispace workers=2".
std::string describe(const Labels& labels);

/// Equal for the same values of the same axes, in whatever order.
std::string configuration_key(Labels axes);

/// Equal for two runs that are the same job of a sweep.
std::string job_key(const Labels& axes, uint64_t repetition);

}  // namespace heddle::cli
