#include "src/sweep/report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "src/sweep/report/figures.hpp"
#include "src/sweep/results/run_json.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kMostSites = 20;

std::vector<Row> rows_of(const std::vector<Run>& runs) {
  std::vector<Row> rows;
  std::map<std::string, size_t> indexes;
  for (const Run& run : runs) {
    const auto [entry, is_new] = indexes.emplace(configuration_key(run.axes), rows.size());
    if (is_new) rows.emplace_back().axes = run.axes;
    (run.ok() ? rows[entry->second].good : rows[entry->second].failed).push_back(&run);
  }
  return rows;
}

void add_medians(Row& row) {
  std::map<std::string_view, std::vector<double>> figures;
  std::map<std::string_view, std::map<double, std::vector<double>>> curves;
  for (const Run* run : row.good) {
    for (const auto& [name, value] : run->figures) figures[name].push_back(value);
    for (const auto& [name, points] : run->curves) {
      for (const auto& [x, y] : points) curves[name][x].push_back(y);
    }
  }
  for (const auto& [name, values] : figures) row.figures.emplace(name, median_of(values));
  for (const auto& [name, points] : curves) {
    size_t runs = 0;
    for (const auto& point : points) runs = std::max(runs, point.second.size());
    for (const auto& [x, values] : points) {
      // Runs differ in length, and a point that only the longer ones reach would bend the curve.
      if (values.size() == runs) row.curves[std::string(name)].emplace_back(x, median_of(values).value);
    }
  }
}

/// A baseline may lack axes of the rows that are compared with it, as HotSpot lacks a scheduler.
void add_ratios(std::vector<Row>& rows, const std::string& axis, const std::string& value) {
  std::map<std::string, const Row*> baselines;
  std::set<Words> shapes;
  for (Row& row : rows) {
    const std::string* own = find_label(row.axes, axis);
    row.is_baseline = own != nullptr && *own == value;
    if (!row.is_baseline) continue;
    baselines[configuration_key(row.axes)] = &row;
    Words names;
    for (const auto& label : row.axes) names.push_back(label.first);
    shapes.insert(names);
  }
  const auto baseline_for = [&](const Row& row) -> const Row* {
    for (const Words& names : shapes) {
      Labels wanted;
      for (const std::string& name : names) {
        if (const std::string* own = name == axis ? &value : find_label(row.axes, name))
          wanted.emplace_back(name, *own);
      }
      if (const auto found = baselines.find(configuration_key(wanted)); found != baselines.end()) return found->second;
    }
    return nullptr;
  };
  for (Row& row : rows) {
    const Row* baseline = row.is_baseline ? nullptr : baseline_for(row);
    if (baseline == nullptr) continue;
    for (const auto& [name, estimate] : row.figures) {
      if (!baseline->figures.contains(name)) continue;
      if (const auto ratio = ratio_of(estimate, baseline->figures.at(name))) row.ratios.emplace(name, *ratio);
    }
  }
}

std::vector<SiteTotal> slowest_sites(const std::vector<Row>& rows) {
  std::map<std::pair<std::string_view, int>, SiteTotal> totals;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const Run* run : rows[row].good) {
      for (const SlowSite& site : run->slowest) {
        SiteTotal& total = totals[{site.method, site.line}];
        if (total.count++ == 0 || site.time_to_safepoint_ns > total.worst.time_to_safepoint_ns) {
          total = {site, row, total.count};
        }
      }
    }
  }
  std::vector<SiteTotal> sites;
  for (const auto& [place, total] : totals) sites.push_back(total);
  std::ranges::sort(sites, std::greater{}, [](const SiteTotal& site) { return site.worst.time_to_safepoint_ns; });
  sites.resize(std::min(sites.size(), kMostSites));
  return sites;
}

std::vector<AxisValues> environment_of(const std::vector<Run>& runs) {
  std::set<Labels> distinct;
  for (const Run& run : runs) distinct.insert(run.environment);
  return axes_of({distinct.begin(), distinct.end()});
}

void fill_defaults(Summary& summary) {
  View& view = summary.view;
  if (view.figures.empty()) view.figures = default_figures(summary.figures);
  for (const AxisValues& axis : summary.axes) {
    if (axis.values.size() < 2) continue;
    if (view.baseline.empty()) view.baseline = fmt::format("{}={}", axis.name, axis.values.front());
    if (view.against.empty() && axis.name == "workers") view.against = axis.name;
  }
}

Words notes_on(const Summary& summary) {
  Words notes;
  const auto is_thin = [](const Row& row) { return !row.good.empty() && row.good.size() < kFewestForConfidence; };
  if (std::ranges::any_of(summary.rows, is_thin)) {
    notes.push_back(fmt::format("With fewer than {} runs, an interval is their range and has less than 95% confidence.",
                                kFewestForConfidence));
  }
  for (const AxisValues& fact : summary.environment) {
    if (fact.values.size() > 1 && fact.name != "hotspot") {
      notes.push_back(fmt::format("The runs differ in '{}', which has {} values.", fact.name, fact.values.size()));
    }
  }
  return notes;
}

}  // namespace

std::string Summary::label(const Row& row) const {
  Labels shown;
  for (const AxisValues& axis : axes) {
    if (const std::string* value = find_label(row.axes, axis.name)) shown.emplace_back(axis.name, *value);
  }
  return shown.empty() ? "all runs" : describe(shown);
}

Summary summarise(const std::vector<Run>& runs, const View& view) {
  Summary summary;
  const Run& latest = *std::ranges::max_element(runs, {}, &Run::started);
  summary.program = latest.program;
  summary.environment = environment_of(runs);
  summary.rows = rows_of(runs);
  std::vector<Labels> configurations;
  std::set<std::string> figures;
  for (Row& row : summary.rows) {
    add_medians(row);
    configurations.push_back(row.axes);
    for (const auto& figure : row.figures) figures.insert(figure.first);
  }
  summary.figures.assign(figures.begin(), figures.end());
  summary.axes = axes_of(configurations);
  check_axes(view, summary.axes);
  // A standard figure may be in no run, as the pauses are if nothing was collected.
  Words known = standard_figures();
  known.insert(known.end(), figures.begin(), figures.end());
  for (const std::string& name : view.figures) check_figure(name, known);

  // The stored view was checked against the whole plan, of which these runs may be a part.
  summary.view = overlay(latest.view, view);
  Words absent;
  std::erase_if(summary.view.figures, [&](const std::string& name) {
    if (!figures.contains(name)) absent.push_back(fmt::format("No good run has the figure '{}'.", name));
    return !figures.contains(name);
  });
  std::erase_if(summary.axes, [](const AxisValues& axis) { return !axis.varies; });
  fill_defaults(summary);
  if (!summary.view.baseline.empty()) {
    const auto [axis, value] = baseline_of(summary.view);
    add_ratios(summary.rows, axis, value);
  }
  summary.sites = slowest_sites(summary.rows);
  summary.notes = notes_on(summary);
  summary.notes.insert(summary.notes.end(), absent.begin(), absent.end());
  return summary;
}

}  // namespace heddle::cli
