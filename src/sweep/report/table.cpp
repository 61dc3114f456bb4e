#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/quoting.hpp"
#include "src/sweep/report/figures.hpp"
#include "src/sweep/report/formats.hpp"
#include "src/units.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kSitesShown = 5;
constexpr size_t kFailuresShown = 5;
constexpr size_t kWidestPadding = 60;

/// One with no heading belongs to the column before it.
struct Column {
  std::string heading;
  bool is_text = false;
  Words cells = {};
};

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string lay_out(const std::vector<Column>& columns) {
  Words lines(columns.front().cells.size() + 1);
  for (const Column& column : columns) {
    size_t width = width_of(column.heading);
    for (const std::string& cell : column.cells) width = std::max(width, std::min(width_of(cell), kWidestPadding));
    for (size_t i = 0; i < lines.size() && width > 0; ++i) {
      const std::string& cell = i == 0 ? column.heading : column.cells[i - 1];
      const std::string padding(width - std::min(width, width_of(cell)), ' ');
      if (&column != &columns.front()) lines[i] += column.heading.empty() ? " " : "   ";
      lines[i] += column.is_text ? cell + padding : padding + cell;
    }
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

/// The farther end of the interval, as a share of the median.
std::string spread_of(const Estimate& estimate) {
  const double distance = std::max(estimate.high - estimate.value, estimate.value - estimate.low);
  if (estimate.value == 0) return distance == 0 ? "±0%" : "±?";
  return fmt::format("±{:.0f}%", std::ceil(100 * distance / std::abs(estimate.value)));
}

void add_figure(const Summary& summary, const std::string& name, std::vector<Column>& columns) {
  Column medians{printable(title_of(name))};
  Column spreads{"", true};
  Column ratios;
  for (const Row& row : summary.rows) {
    const bool has = row.figures.contains(name);
    medians.cells.push_back(has ? format_figure(name, row.figures.at(name).value) : "-");
    spreads.cells.push_back(has && row.good.size() > 1 ? spread_of(row.figures.at(name)) : "");
    const double ratio = row.ratios.contains(name) ? row.ratios.at(name).value : 0;
    const int decimals = ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : ratio >= 0.095 ? 2 : 4;
    ratios.cells.push_back(ratio > 0 ? fmt::format("{:.{}f}x", ratio, decimals) : "");
  }
  columns.insert(columns.end(), {medians, spreads, ratios});
}

std::string medians(const Summary& summary) {
  std::vector<Column> columns;
  for (const AxisValues& axis : summary.axes) {
    columns.push_back({printable(axis.name), true});
    for (const Row& row : summary.rows) {
      const std::string* value = find_label(row.axes, axis.name);
      columns.back().cells.push_back(value != nullptr ? printable(*value) : "-");
    }
  }
  columns.push_back({"runs"});
  for (const Row& row : summary.rows) {
    const std::string failed = row.failed.empty() ? "" : fmt::format(" of {}", row.good.size() + row.failed.size());
    columns.back().cells.push_back(std::to_string(row.good.size()) + failed);
  }
  for (const std::string& name : summary.view.figures) add_figure(summary, name, columns);
  std::string text = lay_out(columns) + "\nMedians, ± the farther end of a 95% confidence interval";
  if (!summary.view.baseline.empty()) text += fmt::format(", and ratios to {}", printable(summary.view.baseline));
  text += ".\n";
  for (const std::string& note : summary.notes) text += printable(note) + '\n';
  return text;
}

std::string sites(const Summary& summary) {
  if (summary.sites.empty()) return {};
  std::vector<Column> columns = {{"slowest to stop"}, {"site", true}, {"thread", true}, {"in", true}};
  for (size_t i = 0; i < std::min(summary.sites.size(), kSitesShown); ++i) {
    const SlowSite& site = summary.sites[i].worst;
    const std::string line = site.line < 0 ? "" : fmt::format(", line {}", site.line);
    columns[0].cells.push_back(format_duration(site.time_to_safepoint_ns));
    columns[1].cells.push_back(site.method.empty() ? "-" : printable(site.method) + line);
    columns[2].cells.push_back(printable(site.thread));
    columns[3].cells.push_back(printable(summary.label(summary.rows[summary.sites[i].row])));
  }
  return '\n' + lay_out(columns);
}

/// The first failure of each configuration. One that only repeats the last one shown is left at its first line.
std::string failures(const Summary& summary) {
  std::string text;
  std::string_view previous;
  size_t count = 0;
  for (const Row& row : summary.rows) {
    if (row.failed.empty() || ++count > kFailuresShown) continue;
    const std::string_view error = row.failed.front()->error;
    text += fmt::format("\n{} failed in {}: ", row.failed.size(), printable(summary.label(row)));
    for (size_t start = 0; start <= error.size() && (start == 0 || error != previous);) {
      std::string line(error.substr(start, error.find('\n', start) - start));
      std::ranges::replace(line, '\t', ' ');
      text += fmt::format("{}{}\n", start == 0 ? "" : "    ", printable(line));
      start += line.size() + 1;
    }
    previous = error;
  }
  if (count > kFailuresShown) text += fmt::format("\nRuns failed in {} more configurations.\n", count - kFailuresShown);
  return text;
}

}  // namespace

std::string format_table(const Summary& summary) { return medians(summary) + sites(summary) + failures(summary); }

}  // namespace heddle::cli
