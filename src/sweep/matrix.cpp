#include "src/sweep/matrix.hpp"

#include <algorithm>
#include <set>

#include "src/errors.hpp"
#include "src/options/table.hpp"
#include "src/options/vm_options.hpp"
#include "src/options/words.hpp"
#include "src/quoting.hpp"
#include "src/units.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kMostConfigurations = 10'000;
constexpr size_t kMostVms = 32;
constexpr size_t kMostAxes = 32;
constexpr size_t kBytesPerWord = 32;
constexpr size_t kMostCommandBytes = size_t{256} << 20;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }
std::string placeholder(const Axis& axis) { return '{' + axis.name.text + '}'; }

/// The axes that need no placeholder: three of the sweep's own, and each of Heddle's options that takes a value.
std::vector<std::string_view> built_in_axes() {
  std::vector<std::string_view> names = {"heap", "args", "options"};
  for (const Option& option : option_table()) {
    const std::string_view name = split_words(option.names).back();
    if (option.owner == Owner::Heddle && option.form == Form::Separate) names.push_back(name.substr(2));
  }
  return names;
}

bool is_built_in(const Axis& axis) {
  static const std::vector<std::string_view> kNames = built_in_axes();
  return std::ranges::count(kNames, axis.name.text) > 0;
}

bool is_heddle_option(std::string_view word) {
  return std::ranges::any_of(option_table(), [&](const Option& option) {
    return option.owner == Owner::Heddle &&
           std::ranges::count(split_words(option.names), word.substr(0, word.find('='))) > 0;
  });
}

/// The plan's program, with @argfiles expanded, cut where the axes' options go.
Configuration base_of(const Words& program, const std::string& place) {
  Configuration base{.options = {{{}, place}}};
  Arguments rest(program, true);
  while (base.launch.empty() && rest.has_next()) {
    const std::string word = rest.take();
    const bool launches = !word.starts_with('-') || word == "-jar" || names_module(word);
    (launches ? base.launch : base.options[0].words).push_back(word);
    if (!launches && option_length(word) == 2U && rest.has_next()) base.options[0].words.push_back(rest.take());
  }
  append(base.launch, rest.take_rest());
  return base;
}

/// Drops Heddle's options, but for the two that HotSpot's launch will translate.
void keep_for_hotspot(Words& options) {
  for (auto word = options.begin(); word != options.end();) {
    const auto next = word + std::min<ptrdiff_t>(option_length(*word) == 2U ? 2 : 1, options.end() - word);
    const bool keep = !is_heddle_option(*word) || word->starts_with("--workers") || word->starts_with("--jdk");
    word = keep ? next : options.erase(word, next);
  }
}

/// Returns whether the placeholder occurred.
bool substitute(const std::string& mark, const std::string& value, Words& words) {
  bool found = false;
  for (std::string& word : words) {
    for (size_t at = word.find(mark); at != std::string::npos; at = word.find(mark, at + value.size())) {
      if (word.replace(at, mark.size(), value).size() > size_t{128} << 10) fail("{} makes an argument too long", mark);
      found = true;
    }
  }
  return found;
}

/// Returns whether the axis has an effect on the cell's VM.
bool add_built_in(const std::string& name, const Given& value, Configuration& cell) {
  const auto split = [&] { return split_variable(fmt::format("{}'{}'", value.place, name), value.text); };
  if (name == "args") {
    append(cell.launch, split());
    return true;
  }
  Words words = name == "options" ? split()
                : name == "heap"  ? Words{"-Xmx" + value.text}
                                  : Words{"--" + name, value.text};
  if (cell.hotspot) keep_for_hotspot(words);
  cell.options.push_back({words, value.place});
  return !words.empty() || (name == "options" && value.text.empty());
}

/// `index` is a number whose digits choose a value of each axis, the last changing fastest.
Configuration cell_at(const Plan& plan, Configuration cell, size_t index) {
  const size_t count = plan.axes.size();
  std::vector<const Given*> chosen(count);
  for (size_t i = count; i-- > 0; index /= plan.axes[i].values.size()) {
    chosen[i] = &plan.axes[i].values[index % plan.axes[i].values.size()];
  }
  std::vector<bool> matters(count);
  for (size_t i = 0; i < count; ++i) {
    matters[i] = is_built_in(plan.axes[i]) && add_built_in(plan.axes[i].name.text, *chosen[i], cell);
  }
  for (size_t i = 0; i < count; ++i) {
    const auto fill = [&](Words& words) {
      if (substitute(placeholder(plan.axes[i]), chosen[i]->text, words)) matters[i] = true;
    };
    fill(cell.launch);
    for (Piece& piece : cell.options) fill(piece.words);
    if (cell.hotspot) fill(cell.hotspot->words);
    if (matters[i]) cell.axes.emplace_back(plan.axes[i].name.text, chosen[i]->text);
  }
  return cell;
}

/// Each VM's cell before any axis is applied.
std::vector<Configuration> rows_of(const Plan& plan) {
  const Configuration base = base_of(plan.program, plan.program_place);
  if (base.launch.empty()) fail("{}no program is named (see heddle sweep --help)", plan.program_place);
  std::vector<Configuration> rows(plan.hotspot.size() + 1, base);
  for (size_t i = 0; i < plan.hotspot.size(); ++i) {
    const auto& [flags, place] = plan.hotspot[i];
    rows[i].axes = {{"vm", flags.empty() ? "hotspot" : "hotspot " + flags}};
    rows[i].hotspot = {split_variable(place + "'hotspot'", flags), place};
    keep_for_hotspot(rows[i].options[0].words);
  }
  rows.back().axes = {{"vm", "heddle"}};
  return rows;
}

size_t count_cells(const Plan& plan) {
  if (plan.axes.size() > kMostAxes) fail("{}a sweep may have at most {} axes", plan.axes.back().name.place, kMostAxes);
  const size_t rows = plan.hotspot.size() + 1;
  if (rows > kMostVms) fail("{}at most {} VMs can be compared", plan.hotspot[0].place, kMostVms);
  size_t cells = 1;
  for (const auto& [name, values] : plan.axes) {
    if (name.text == "vm") fail("{}the axis 'vm' is made by 'hotspot', which stands above [matrix]", name.place);
    if (values.empty()) fail("{}the axis '{}' has no values", name.place, printable(name.text));
    std::set<std::string_view> seen;
    for (const auto& [value, place] : values) {
      if (!seen.insert(value).second) fail("{}'{}' has the value '{}' twice", place, name.text, printable(value));
    }
    cells *= values.size();
    if (cells * rows > kMostConfigurations) {
      fail("{}'{}' takes the matrix past the limit of {} configurations", name.place, name.text, kMostConfigurations);
    }
  }
  return cells;
}

void check_every_axis_matters(const Plan& plan, const std::vector<Configuration>& cells) {
  for (const Axis& axis : plan.axes) {
    const std::string& name = axis.name.text;
    if (std::ranges::any_of(cells, [&](const Configuration& cell) { return find_label(cell.axes, name); })) continue;
    const bool is_setting = std::ranges::count(split_words("program setup repetitions timeout hotspot"), name) > 0;
    if (is_setting) fail("{}'{}' is no axis; in a sweep file it stands above [matrix]", axis.name.place, name);
    fail("{}unknown axis '{}'{} (an axis of your own must be used, as {})", axis.name.place, printable(name),
         did_you_mean(name, built_in_axes()), printable(placeholder(axis)));
  }
}

}  // namespace

Words Configuration::arguments(size_t pieces) const {
  Words words;
  for (size_t i = 0; i < std::min(pieces, options.size()); ++i) append(words, options[i].words);
  append(words, launch);
  return words;
}

std::vector<Configuration> expand(const Plan& plan) {
  const size_t count = count_cells(plan);
  std::vector<Configuration> cells;
  std::set<std::string> seen;
  size_t bytes = 0;
  for (const Configuration& row : rows_of(plan)) {
    for (size_t index = 0; index < count; ++index) {
      Configuration cell = cell_at(plan, row, index);
      for (const std::string& word : cell.arguments()) bytes += kBytesPerWord + word.size();
      if (bytes > kMostCommandBytes) fail("the sweep's commands pass the limit of {}", format_bytes(kMostCommandBytes));
      if (seen.insert(configuration_key(cell.axes)).second) cells.push_back(std::move(cell));
    }
  }
  check_every_axis_matters(plan, cells);
  if (cells.size() * plan.repetitions > kMostRuns) {
    fail("{} repetitions of {} configurations pass the limit of {} runs", plan.repetitions, cells.size(), kMostRuns);
  }
  return cells;
}

bool names_program(const Words& arguments) { return !base_of(arguments, "").launch.empty(); }

Words split_values(std::string_view list) {
  Words values;
  for (size_t start = 0; start <= list.size();) {
    const std::string_view part = list.substr(start, list.find(',', start) - start);
    start += part.size() + 1;
    if (!values.empty() && part.find('=') < part.find(':') && values.back().find(':') != std::string::npos) {
      values.back() += fmt::format(",{}", part);
    } else {
      values.emplace_back(part.substr(std::min(part.find_first_not_of(' '), part.size())));
    }
  }
  return values;
}

}  // namespace heddle::cli
