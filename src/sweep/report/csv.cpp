#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "src/sweep/report/formats.hpp"

namespace heddle::cli {
namespace {

/// Quoted as in RFC 4180. A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
std::string text_field(const std::string& text) {
  char* end = nullptr;
  std::strtod(text.c_str(), &end);
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && *end != '\0';
  if (!is_formula && text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string field = is_formula ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string line_of(const Words& fields) { return fmt::format("{}\r\n", fmt::join(fields, ",")); }

}  // namespace

std::string format_csv(const std::vector<Run>& runs) {
  std::vector<Labels> configurations;
  std::set<std::string> facts;
  std::set<std::string> figures;
  for (const Run& run : runs) {
    configurations.push_back(run.axes);
    for (const auto& fact : run.environment) facts.insert(fact.first);
    for (const auto& figure : run.figures) figures.insert(figure.first);
  }
  const std::vector<AxisValues> axes = axes_of(configurations);

  Words fields;
  for (const AxisValues& axis : axes) fields.push_back(text_field(axis.name));
  fields.insert(fields.end(), {"repetition", "status", "error", "started"});
  for (const std::string& name : figures) fields.push_back(text_field(name));
  fields.insert(fields.end(), {"slowest.thread", "slowest.method"});
  for (const std::string& name : facts) fields.push_back(text_field("environment." + name));
  std::string text = line_of(fields);

  const auto add_label = [&](const Labels& labels, const std::string& name) {
    const std::string* value = find_label(labels, name);
    fields.push_back(value != nullptr ? text_field(*value) : "");
  };
  for (const Run& run : runs) {
    fields.clear();
    for (const AxisValues& axis : axes) add_label(run.axes, axis.name);
    fields.insert(fields.end(),
                  {std::to_string(run.repetition), run.status, text_field(run.error), text_field(run.started)});
    for (const std::string& name : figures) {
      fields.push_back(run.figures.contains(name) ? fmt::format("{}", run.figures.at(name)) : "");
    }
    const SlowSite slowest = run.slowest.empty() ? SlowSite() : run.slowest.front();
    fields.insert(fields.end(), {text_field(slowest.thread), text_field(slowest.method)});
    for (const std::string& name : facts) add_label(run.environment, name);
    text += line_of(fields);
  }
  return text;
}

}  // namespace heddle::cli
