#include "src/options/vm_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "gc/low_memory.hpp"
#include "gc/memory_limit.hpp"
#include "gc/object.hpp"
#include "src/errors.hpp"
#include "src/options/table.hpp"
#include "src/options/words.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kSeededHeap = size_t{1} << 30;

struct Match {
  const Option* option;
  std::string_view name;
  std::optional<std::string_view> value;  ///< Absent unless the argument itself holds one.
};

std::optional<Match> match(const Option& option, std::string_view name, std::string_view argument) {
  if (!argument.starts_with(name)) return std::nullopt;
  const std::string_view tail = argument.substr(name.size());
  if (option.form == Form::Joined) return Match{&option, name, tail};
  if (tail.empty()) return Match{&option, name, std::nullopt};
  const bool after_colon = option.form == Form::Colon && tail[0] == ':';
  const bool after_equals = option.form != Form::Flag && name.starts_with("--") && tail[0] == '=';
  if (after_colon || after_equals) return Match{&option, name, tail.substr(1)};
  return std::nullopt;
}

/// The option's name without its value, which may follow a separator or, as in -Xmx1g, start at a digit.
std::string_view without_value(std::string_view argument) {
  if (argument.starts_with("-XX:")) return argument.substr(0, argument.find('='));
  return argument.substr(0, argument.find_first_of("=:0123456789"));
}

std::string_view closest_option(std::string_view argument) {
  std::vector<std::string_view> names;
  for (const Option& option : option_table()) {
    for (const std::string_view name : split_words(option.names)) names.push_back(without_value(name));
  }
  return closest_word(without_value(argument), names);
}

[[noreturn]] void fail_unknown(std::string_view argument) {
  const std::string_view closest = closest_option(argument);
  if (closest.empty()) fail("unknown option '{}' (heddle --help shows them all)", argument);
  fail("unknown option '{}'; did you mean '{}'? (heddle --help shows them all)", argument, closest);
}

std::optional<Match> match_any(std::string_view argument) {
  for (const Option& option : option_table()) {
    for (const std::string_view name : split_words(option.names)) {
      if (const std::optional<Match> found = match(option, name, argument)) return found;
    }
  }
  return std::nullopt;
}

Match find_option(std::string_view argument) {
  if (const std::optional<Match> found = match_any(argument)) return *found;
  fail_unknown(argument);
}

std::string take_value(const Match& found, Arguments& rest) {
  const bool separate = !found.value && rest.has_next();
  std::string value = separate ? rest.take() : std::string(found.value.value_or(""));
  const bool is_option = separate && value.size() > 1 && value[0] == '-';
  const bool empty_class_path = separate && found.option->names.ends_with("--class-path");
  if (is_option || (value.empty() && !empty_class_path)) {
    fail("{0} needs a value: {0} {1}", found.name, found.option->value_name);
  }
  return value;
}

void apply(const Match& found, const std::string& argument, Arguments& rest, Settings& settings) {
  const Option& option = *found.option;
  std::string canonical = argument;
  if (option.form == Form::Separate) {
    const std::string value = take_value(found, rest);
    option.apply(settings, {fmt::format("{} {}", found.name, value), found.name, value});
    canonical = fmt::format("{}={}", split_words(option.names).back(), value);
  } else {
    option.apply(settings, {argument, found.name, found.value.value_or("")});
  }
  if (option.owner == Owner::Vm) settings.vm.vm_arguments.push_back(std::move(canonical));
}

/// Takes the machine out of a seeded run.
void make_deterministic(Settings& settings) {
  runtime::Options& vm = settings.vm;
  if (const std::string policy = std::exchange(vm.threading.policy, threading::Config{}.policy);
      policy != vm.threading.policy) {
    settings.notices.push_back(fmt::format("heddle: ignoring --scheduler {} (the seed makes the schedule)", policy));
  }
  vm.threading.workers = 1;
  vm.threading.slice_ns = 0;
  vm.threading.monitors = {};
  vm.gc.clears_on_request = true;
  // Otherwise the library prints by other code to a terminal than to a pipe.
  for (const char* name : {"sun.stdout.encoding", "sun.stderr.encoding", "stdout.encoding", "stderr.encoding"}) {
    if (settings.property(name) == nullptr) settings.set_property(name, "UTF-8");
  }
}

/// As in `java`, a heap that -Xmx has not fixed makes room for -Xms.
size_t choose_max_heap(const Settings& settings) {
  const gc::Config& config = settings.vm.gc;
  if (settings.max_heap) return *settings.max_heap;
  if (settings.vm.seed) return std::max({kSeededHeap, config.initial_heap, 2 * config.nursery_size});
  if (!settings.heap_percentage) return std::max(config.max_heap, config.initial_heap);
  const auto share = static_cast<size_t>(static_cast<double>(gc::usable_memory()) * *settings.heap_percentage / 100);
  const size_t largest = gc::find_collector(config.collector).largest_heap;
  return std::max(std::min(gc::align_up(share, gc::kHugePageSize), largest), config.initial_heap);
}

}  // namespace

void parse_option(const std::string& argument, Arguments& rest, Settings& settings) {
  apply(find_option(argument), argument, rest, settings);
}

std::optional<size_t> option_length(std::string_view argument) {
  const std::optional<Match> found = match_any(argument);
  if (!found) return std::nullopt;
  return found->option->form == Form::Separate && !found->value ? 2 : 1;
}

bool names_module(std::string_view argument) {
  const std::optional<Match> found = match_any(argument);
  return found && found->option->names.ends_with("--module");
}

void parse_vm_options(const std::vector<std::string>& options, Settings& settings) {
  for (Arguments rest(options, false); rest.has_next();) {
    const std::string argument = rest.take();
    const Match found = find_option(argument);
    if (found.option->owner == Owner::Launcher) fail("{} belongs on the command line: it is no VM option", found.name);
    apply(found, argument, rest, settings);
  }
}

void parse_vm_options_in(const char* variable, Settings& settings) {
  const char* value = std::getenv(variable);
  if (value == nullptr) return;
  settings.notices.push_back(fmt::format("Picked up {}: {}", variable, value));
  parse_vm_options(split_variable(variable, value), settings);
}

void finish_vm_options(Settings& settings) {
  if (!settings.trace_path.empty()) {
    if (settings.trace_path == "-") fail("--trace needs a file; /dev/stdout is the standard output");
    if (settings.trace_path == settings.stats_path) fail("--trace and --stats both name '{}'", settings.trace_path);
    settings.vm.threading.timeline_events = settings.trace_events;
  }
  if (!settings.ignore_unknown_flags) {
    if (!settings.unknown_flags.empty()) fail_unknown(settings.unknown_flags.front());
    // A misspelt -XX:MaxHeapSize looks like a tuning flag.
    for (const std::string& flag : settings.ignored) {
      if (flag.starts_with("-XX:") && !closest_option(flag).empty()) fail_unknown(flag);
    }
  }
  if (settings.vm.log_topics.contains(threading::Topic::Bytecode)) settings.vm.jit.mode = runtime::jit::Mode::Off;
  if (settings.vm.seed) make_deterministic(settings);
  settings.vm.gc.max_heap = choose_max_heap(settings);
  gc::validate(settings.vm.gc);
  if (!settings.ignored.empty()) {
    settings.notices.push_back(
        fmt::format("heddle: ignoring {} (no effect on this VM)", fmt::join(settings.ignored, " ")));
  }
}

}  // namespace heddle::cli
