#include "src/sweep/report/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "src/errors.hpp"
#include "src/options/words.hpp"
#include "src/quoting.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kMostAxes = 200;

void check_choice(std::string_view what, const std::string& name, const Words& choices, const std::string& hint = "") {
  if (std::ranges::count(choices, name) > 0) return;
  const std::vector<std::string_view> candidates(choices.begin(), choices.end());
  fail("unknown {} '{}'{} ({})", what, printable(name), printable(did_you_mean(name, candidates)),
       hint.empty() ? printable(fmt::format("choose from {}", fmt::join(choices, ", "))) : hint);
}

}  // namespace

std::vector<AxisValues> axes_of(const std::vector<Labels>& configurations) {
  std::vector<AxisValues> axes;
  std::set<Labels::value_type> seen;
  for (const Labels& labels : configurations) {
    for (const auto& [name, value] : labels) {
      if (!seen.emplace(name, value).second) continue;
      const auto axis = std::ranges::find(axes, name, &AxisValues::name);
      (axis != axes.end() ? *axis : axes.emplace_back(AxisValues{name, {}})).values.push_back(value);
      if (axes.size() > kMostAxes) fail("a report may have at most {} axes", kMostAxes);
    }
  }
  for (AxisValues& axis : axes) {
    const auto lacks = [&](const Labels& labels) { return find_label(labels, axis.name) == nullptr; };
    axis.varies = axis.values.size() > 1 || std::ranges::any_of(configurations, lacks);
  }
  return axes;
}

std::vector<Argument> view_syntax(View& view) {
  return {
      {"--figure", "NAME", "a figure to put first, such as safepoints.pause_ns.p99; repeat it", &view.figures},
      {"--baseline", "AXIS=VALUE", "what ratios compare with (default: the first value that varies)", &view.baseline},
      {"--against", "AXIS", "the horizontal axis of the first plots (default: workers)", &view.against},
      {"--title", "TEXT", "the page's heading", &view.title}};
}

View overlay(View below, const View& above) {
  for (const auto text : {&View::title, &View::baseline, &View::against}) {
    if (!(above.*text).empty()) below.*text = above.*text;
  }
  if (!above.figures.empty()) below.figures = above.figures;
  return below;
}

std::pair<std::string, std::string> baseline_of(const View& view) {
  const size_t equals = view.baseline.find('=');
  if (equals == std::string::npos) fail("the baseline '{}' must be written AXIS=VALUE", printable(view.baseline));
  return {view.baseline.substr(0, equals), view.baseline.substr(equals + 1)};
}

void check_axes(const View& view, const std::vector<AxisValues>& axes) {
  Words names;
  for (const AxisValues& axis : axes) names.push_back(axis.name);
  if (!view.against.empty()) check_choice("axis to plot against", view.against, names);
  if (view.baseline.empty()) return;
  const auto [name, value] = baseline_of(view);
  check_choice("axis in the baseline", name, names);
  check_choice("value in the baseline", value, std::ranges::find(axes, name, &AxisValues::name)->values);
}

void check_figure(const std::string& name, const Words& known) {
  check_choice("figure", name, known, "a figure is wall_ns or another path in --stats, or metrics.NAME");
}

}  // namespace heddle::cli
