#include "src/sweep/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "src/units.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kMostDefaultMetrics = 4;

/// Each turns part of a path into words, in this order.
constexpr std::pair<std::string_view, std::string_view> kWording[] = {{"metrics.", ""},
                                                                      {"wall_ns", "wall time"},
                                                                      {"cpu_ns", "CPU time"},
                                                                      {"peak_rss", "peak memory"},
                                                                      {"threads.run_queue_wait", "run-queue wait"},
                                                                      {"threads.fairness", "fairness"},
                                                                      {"safepoints.by_cause.", ""},
                                                                      {"safepoints.time_to", "time_to"},
                                                                      {"safepoints.pause", "pause"},
                                                                      {".p999", " p99.9"},
                                                                      {"_ns.", " "},
                                                                      {"_ns ", " "},
                                                                      {"_per_s", " per s"}};

bool has_unit(std::string_view figure, std::string_view unit) {
  return figure.ends_with(unit) || (figure.find(std::string(unit) + '.') != figure.npos && !figure.ends_with(".count"));
}

}  // namespace

Unit unit_of(std::string_view figure) {
  if (has_unit(figure, "_ns") || (figure.starts_with("gc.phases.") && !figure.ends_with(".count"))) {
    return Unit::Nanoseconds;
  }
  return has_unit(figure, "_bytes") ? Unit::Bytes : Unit::Plain;
}

std::string title_of(std::string_view figure) {
  std::string title(figure);
  for (const auto& [path, words] : kWording) {
    if (const size_t at = title.find(path); at != std::string::npos) title.replace(at, path.size(), words);
  }
  if (title.ends_with("_ns") || title.ends_with("_bytes")) title.erase(title.rfind('_'));
  std::ranges::replace(title, '_', ' ');
  if (!figure.ends_with(".p999")) std::ranges::replace(title, '.', ' ');
  return title;
}

std::string format_figure(std::string_view figure, double value) {
  if (value < 0) return '-' + format_figure(figure, -value);
  if (value >= 1e18) return fmt::format("{:.3g}", value);
  switch (unit_of(figure)) {
    case Unit::Nanoseconds: return value >= 100 ? format_duration(value) : fmt::format("{:.3g} ns", value);
    case Unit::Bytes: return format_bytes(std::llround(value));
    case Unit::Plain: break;
  }
  return value >= 999.5 ? format_count(std::llround(value)) : fmt::format("{:.3g}", value);
}

Words default_figures(const Words& known) {
  Words figures;
  for (const std::string& name : known) {
    if (name.starts_with(kMetricPrefix) && figures.size() < kMostDefaultMetrics) figures.push_back(name);
  }
  for (const char* name : {"wall_ns", "threads.fairness", "threads.run_queue_wait_ns.p99", "safepoints.pause_ns.p99"}) {
    if (std::ranges::count(known, name) > 0) figures.emplace_back(name);
  }
  return figures;
}

}  // namespace heddle::cli
