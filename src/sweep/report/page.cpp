#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "src/sweep/report/figures.hpp"
#include "src/sweep/report/formats.hpp"

namespace heddle::cli {

extern const char kPageTemplate[];  ///< Made at build time from page/.

namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kDataMark = "DATA GOES HERE";
/// Past so many runs, the page holds the single values of only its first figures.
constexpr size_t kMostRunsInFull = 2000;

/// Six digits are more than a plot shows, and half the size.
Json rounded(double value) {
  const double near = std::strtod(fmt::format("{:.6g}", value).c_str(), nullptr);
  return std::abs(near) < 1e15 && near == std::trunc(near) ? Json(static_cast<int64_t>(near)) : Json(near);
}

Json describe(const std::map<std::string, Estimate>& estimates, const std::string& name) {
  const auto found = estimates.find(name);
  if (found == estimates.end()) return nullptr;
  return {rounded(found->second.value), rounded(found->second.low), rounded(found->second.high)};
}

Json describe(const std::vector<AxisValues>& axes) {
  Json json = Json::array();
  for (const AxisValues& axis : axes) json.push_back({{"name", axis.name}, {"values", axis.values}});
  return json;
}

/// Lists run parallel to the summary's axes and figures, so that no name of the user's becomes a key in JavaScript.
Json describe(const Summary& summary, const Row& row, bool in_full) {
  Json json = {{"runs", row.good.size()}, {"isBaseline", row.is_baseline}, {"curves", row.curves}};
  for (const char* list : {"axes", "medians", "ratios", "samples", "failures"}) json[list] = Json::array();
  for (const AxisValues& axis : summary.axes) {
    const std::string* value = find_label(row.axes, axis.name);
    json["axes"].push_back(value != nullptr ? Json(*value) : Json());
  }
  for (const std::string& name : summary.figures) {
    json["medians"].push_back(describe(row.figures, name));
    json["ratios"].push_back(describe(row.ratios, name));
    Json& samples = json["samples"].emplace_back(Json::array());
    if (!in_full && std::ranges::count(summary.view.figures, name) == 0) continue;
    for (const Run* run : row.good) {
      if (run->figures.contains(name)) samples.push_back(rounded(run->figures.at(name)));
    }
  }
  for (const Run* run : row.failed) json["failures"].push_back(run->error);
  return json;
}

Json describe(const Summary& summary) {
  Json json = {{"title", summary.view.title},     {"baseline", summary.view.baseline},
               {"against", summary.view.against}, {"first", summary.view.figures},
               {"program", summary.program},      {"notes", summary.notes},
               {"axes", describe(summary.axes)},  {"environment", describe(summary.environment)}};
  for (const char* list : {"figures", "rows", "sites"}) json[list] = Json::array();
  for (const std::string& name : summary.figures) {
    const Unit unit = unit_of(name);
    const char* unit_name = unit == Unit::Nanoseconds ? "ns" : unit == Unit::Bytes ? "bytes" : "plain";
    json["figures"].push_back({{"name", name}, {"title", title_of(name)}, {"unit", unit_name}});
  }
  size_t runs = 0;
  for (const Row& row : summary.rows) runs += row.good.size();
  for (const Row& row : summary.rows) json["rows"].push_back(describe(summary, row, runs <= kMostRunsInFull));
  for (const auto& [site, row, count] : summary.sites) {
    json["sites"].push_back({{"ns", site.time_to_safepoint_ns},
                             {"method", site.method},
                             {"line", site.line},
                             {"thread", site.thread},
                             {"row", row},
                             {"count", count}});
  }
  return json;
}

}  // namespace

std::string format_page(const Summary& summary) {
  const std::string_view page = kPageTemplate;
  const size_t mark = page.find(kDataMark);
  std::string text(page.substr(0, mark));
  // Only '<' can end a script element or change how it is parsed.
  for (const char c : describe(summary).dump(-1, ' ', false, Json::error_handler_t::replace)) {
    text += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  }
  return text.append(page.substr(mark + kDataMark.size()));
}

}  // namespace heddle::cli
