#include "src/sweep/measure.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <sstream>

#include "src/sweep/hotspot_log.hpp"
#include "src/sweep/process.hpp"
#include "src/sweep/results/run_json.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kMostMetrics = 1000;
constexpr size_t kLongestMetricLine = 200;

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

/// Takes a line "metric NAME VALUE". One that is malformed fails the run, lest a figure go missing unnoticed.
void read_metric(std::string_view line, Run& run) {
  if (!line.starts_with("metric ") || line.size() > kLongestMetricLine) return;
  std::istringstream words{std::string(line)};
  std::string keyword;
  std::string name;
  std::string number;
  if (std::string more; !(words >> keyword >> name >> number) || words >> more) return;
  double value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (error != std::errc() || end != number.data() + number.size() || !std::isfinite(value)) {
    run.error = fmt::format("the program printed '{}', whose value is not a number", line);
  } else if (run.figures.size() >= kMostMetrics) {
    run.error = fmt::format("the program printed {} metrics or more", kMostMetrics);
  } else {
    run.figures[std::string(kMetricPrefix) + name] = value;
  }
}

}  // namespace

std::string measure(const Launch& launch, bool is_hotspot, uint64_t timeout_seconds, Run& run) {
  run.command = launch.command;
  run.environment = launch.environment;
  run.started = time_now();
  std::string stats;
  HotSpotLog log;
  Process process{launch.command, timeout_seconds, launch.cpus};
  process.output = [&](std::string_view line) { read_metric(line, run); };
  process.side_output = [&](std::string_view line) {
    if (is_hotspot) {
      log.add_line(line);
    } else if (stats.size() <= kLongestRun) {
      stats += line;
    }
  };
  const Outcome outcome = execute(process);
  if (is_hotspot) stats = foreign_stats(log.safepoints, log.collections, outcome.wall_ns);

  run.figures["wall_ns"] = static_cast<double>(outcome.wall_ns);
  run.figures["cpu_ns"] = static_cast<double>(outcome.cpu_ns);
  run.figures["peak_rss_bytes"] = static_cast<double>(outcome.peak_rss_bytes);
  if (!outcome.failure.empty()) run.error = outcome.failure;
  if (run.error.empty() && stats.empty()) run.error = "the VM wrote no statistics" + outcome.errors;
  if (!run.error.empty()) run.status = outcome.timed_out ? "timeout" : "failed";
  try {
    return format_run(run, stats);
  } catch (const std::runtime_error& error) {
    if (run.ok()) {
      run.status = "failed";
      run.error = fmt::format("the VM's statistics are unusable: {}", error.what());
    }
    return format_run(run, "");
  }
}

}  // namespace heddle::cli
