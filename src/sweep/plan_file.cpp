#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "src/errors.hpp"
#include "src/files/text_file.hpp"
#include "src/options/arguments.hpp"
#include "src/options/words.hpp"
#include "src/quoting.hpp"
#include "src/sweep/plan.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kLargestFile = size_t{1} << 20;
/// toml++ limits the nesting of values but not of dotted keys, and frees tables by recursion.
constexpr ptrdiff_t kMostDots = 10'000;

std::string place_of(const toml::source_region& source) {
  return fmt::format("{}:{}: ", *source.path, source.begin.line);
}

/// One `key = value`.
struct Entry {
  std::string_view key;
  const toml::node* node;

  std::string place() const { return place_of(node->source()); }
  [[noreturn]] void expected(std::string_view what) const { fail("{}'{}' must be {}", place(), printable(key), what); }

  [[noreturn]] void unknown(std::string_view keys) const {
    fail("{}unknown key '{}'{} (the keys here are: {})", place(), printable(key), did_you_mean(key, split_words(keys)),
         keys);
  }

  std::string text() const {
    if (!node->is_string()) expected("a string");
    if (node->ref<std::string>().find('\0') != std::string::npos) expected("free of NUL characters");
    return node->ref<std::string>();
  }

  uint64_t number(uint64_t most) const {
    const int64_t value = node->value_exact<int64_t>().value_or(0);
    if (value < 1 || static_cast<uint64_t>(value) > most) expected(fmt::format("a whole number from 1 to {}", most));
    return value;
  }

  Given scalar() const {
    if (node->is_string()) return {text(), place()};
    if (node->is_integer()) return {std::to_string(node->ref<int64_t>()), place()};
    if (node->is_floating_point()) return {fmt::format("{}", node->ref<double>()), place()};
    if (node->is_boolean()) return {node->ref<bool>() ? "true" : "false", place()};
    expected("a string, a number or a list of those");
  }

  std::vector<Given> list() const {
    if (!node->is_array()) return {scalar()};
    std::vector<Given> values;
    for (const toml::node& element : *node->as_array()) values.push_back(Entry{key, &element}.scalar());
    return values;
  }

  Words words() const {
    if (!node->is_array()) return split_variable(fmt::format("{}'{}'", place(), key), text());
    Words words;
    for (const Given& word : list()) words.push_back(word.text);
    return words;
  }

  /// In the order of the file.
  std::vector<Entry> members() const {
    if (!node->is_table()) expected(fmt::format("a table, begun by [{}]", key));
    std::vector<Entry> entries;
    for (const auto& [name, value] : *node->as_table()) entries.push_back({name.str(), &value});
    std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.node->source().begin; });
    return entries;
  }
};

std::vector<Given> hotspot_rows(const Entry& entry) {
  if (!entry.node->is_boolean()) return entry.list();
  return std::vector<Given>(entry.node->ref<bool>() ? 1 : 0, {"", entry.place()});
}

void read_view(const Entry& entry, View& view) {
  if (entry.key == "title") {
    view.title = entry.text();
  } else if (entry.key == "baseline") {
    view.baseline = entry.text();
  } else if (entry.key == "against") {
    view.against = entry.text();
  } else if (entry.key == "figures") {
    view.figures = entry.words();
  } else {
    entry.unknown("title baseline against figures");
  }
}

void read_entry(const Entry& entry, Plan& plan) {
  if (entry.key == "schema") {
    if (entry.node->value_exact<int64_t>() != 1) entry.expected("1 for this release of Heddle");
  } else if (entry.key == "program") {
    plan.program = entry.words();
    plan.program_place = entry.place();
  } else if (entry.key == "setup") {
    plan.setup = {entry.text(), entry.place()};
  } else if (entry.key == "repetitions") {
    plan.repetitions = entry.number(kMostRuns);
  } else if (entry.key == "timeout") {
    if (entry.node->is_string()) entry.expected("a number of seconds, without quotes");
    plan.timeout_seconds = entry.number(Plan::kLongestTimeoutSeconds);
  } else if (entry.key == "hotspot") {
    plan.hotspot = hotspot_rows(entry);
  } else if (entry.key == "matrix") {
    for (const Entry& axis : entry.members()) plan.axes.push_back({{std::string(axis.key), axis.place()}, axis.list()});
  } else if (entry.key == "report") {
    for (const Entry& member : entry.members()) read_view(member, plan.view);
    plan.view_place = entry.place();
  } else {
    entry.unknown("program setup repetitions timeout hotspot matrix report schema");
  }
}

}  // namespace

Plan read_plan(const std::string& path) {
  const std::string text = read_text_file(path, kLargestFile);
  if (std::ranges::count(text, '.') > kMostDots) fail("'{}' holds more than the limit of {} dots", path, kMostDots);
  try {
    const toml::table file = toml::parse(text, path);
    Plan plan;
    plan.program_place = path + ": ";
    for (const Entry& entry : Entry{"", &file}.members()) read_entry(entry, plan);
    return plan;
  } catch (const toml::parse_error& error) {
    fail("{}:{}:{}: {}", path, error.source().begin.line, error.source().begin.column, error.description());
  }
}

}  // namespace heddle::cli
