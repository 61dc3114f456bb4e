#include "gc/config.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "gc/collectors/collectors.hpp"
#include "gc/memory_limit.hpp"
#include "gc/plugin.hpp"
#include "gc/refuse.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kSmallestHeap = 2 * kMiB;
constexpr unsigned kMostThreads = 1024;

template <typename Value>
using Choices = std::vector<std::pair<std::string_view, Value>>;

template <typename Value>
Value choose(std::string_view name, std::string_view what, const Choices<Value>& choices) {
  std::string names;
  for (const auto& [choice, value] : choices) {
    if (choice == name) return value;
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", choice);
  }
  refuse("unknown {} '{}'; choose from {}", what, name, names);
}

bool is_path(std::string_view name) { return name.find('/') != std::string_view::npos || name.ends_with(".so"); }

bool parse_bool(std::string_view text) {
  if (text != "true" && text != "false") refuse("'{}' is neither true nor false", text);
  return text == "true";
}

SizingFactory find_sizing(std::string_view name) {
  if (!is_path(name)) {
    return choose<SizingFactory>(
        name, "sizing policy",
        {{"ratio", create_ratio_sizing}, {"fixed", create_fixed_sizing}, {"pause", create_pause_sizing}});
  }
  const SizingFactory create = load_plugin(name).create_sizing;
  if (create == nullptr) refuse("{} defines no sizing policy", name);
  return create;
}

// clang-format off
constexpr std::array kCommonParameters{
  Parameter{"threads", "N", "the most workers that trace (default: one for each CPU)",
    [](std::string_view value, Config& config) { config.threads = parse_count(value, 1, kMostThreads); }},
  Parameter{"nursery", "SIZE", "the bytes allocated between collections, as -Xmn",
    [](std::string_view value, Config& config) {
      config.nursery_size = parse_size(value);
      config.nursery_is_parameter = true;
    }},
  Parameter{"order", "depth|breadth", "the order of copying (default: depth)",
    [](std::string_view value, Config& config) {
      config.order = choose<Order>(value, "order", {{"depth", Order::DepthFirst}, {"breadth", Order::BreadthFirst}});
    }},
  Parameter{"sizing", "ratio|fixed|pause|PLUGIN", "the policy that decides when to collect (default: ratio)",
    [](std::string_view value, Config& config) { config.sizing = find_sizing(value); }},
  Parameter{"ratio", "X", "growth between whole collections, for each live byte",
    [](std::string_view value, Config& config) { config.ratio = parse_factor(value); }},
  Parameter{"pause", "DURATION", "the goal for young pauses (default: 1ms); implies sizing=pause",
    [](std::string_view value, Config& config) {
      config.pause_goal_ns = parse_duration(value);
      if (config.sizing == nullptr) config.sizing = create_pause_sizing;
    }},
  Parameter{"stress", "BYTES", "collect whenever this many bytes have been allocated",
    [](std::string_view value, Config& config) { config.stress_bytes = parse_size(value); }},
  Parameter{"verify", "true|false", "check every root and field around each collection",
    [](std::string_view value, Config& config) { config.verify = parse_bool(value); }},
};
// clang-format on

constexpr std::array kCollectors{&kGenerational, &kSemispace, &kNone};

const Parameter& find_parameter(const CollectorInfo& collector, std::string_view name) {
  Choices<const Parameter*> choices;
  const auto offer = [&](std::span<const Parameter> parameters) {
    for (const Parameter& parameter : parameters) choices.emplace_back(parameter.name, &parameter);
  };
  offer(collector.parameters);
  const CollectorInfo& standard = *kCollectors.front();
  if (&collector != &standard && collector.create == standard.create) offer(standard.parameters);
  offer(kCommonParameters);
  return *choose(name, fmt::format("{} parameter", collector.name), choices);
}

void apply_setting(const CollectorInfo& collector, std::string_view setting, Config& config) {
  const size_t equals = setting.find('=');
  const Parameter& parameter = find_parameter(collector, setting.substr(0, equals));
  if (equals == std::string_view::npos) {
    refuse("--gc {}:{} needs a value: {}={}", config.collector, setting, parameter.name, parameter.value_name);
  }
  try {
    parameter.apply(setting.substr(equals + 1), config);
  } catch (const std::invalid_argument& error) {
    refuse("--gc {}:{}: {}", config.collector, setting, error.what());
  }
}

}  // namespace

size_t default_max_heap() {
  static const size_t quarter = align_up(usable_memory() / 4, kHugePageSize);
  return std::clamp(quarter, kSmallestHeap, kSemispace.largest_heap);
}

std::span<const CollectorInfo* const> collectors() { return kCollectors; }

std::span<const Parameter> common_parameters() { return kCommonParameters; }

const CollectorInfo& find_collector(std::string_view name) {
  if (is_path(name)) return load_plugin(name);
  Choices<const CollectorInfo*> choices;
  for (const CollectorInfo* collector : kCollectors) choices.emplace_back(collector->name, collector);
  return *choose(name, "collector", choices);
}

void parse_collector(std::string_view specification, Config& config) {
  size_t separator = specification.find(':');
  const CollectorInfo& collector = find_collector(specification.substr(0, separator));
  config.collector = specification.substr(0, separator);
  while (separator != std::string_view::npos) {
    specification.remove_prefix(separator + 1);
    separator = specification.find(',');
    apply_setting(collector, specification.substr(0, separator), config);
  }
}

std::unique_ptr<SizingPolicy> create_sizing(const Config& config) {
  const SizingFactory create =
      config.sizing != nullptr ? config.sizing : find_collector(config.collector).create_sizing;
  return create != nullptr ? create(config) : create_ratio_sizing(config);
}

void validate(const Config& config) {
  const CollectorInfo& collector = find_collector(config.collector);
  const std::string max_heap = format_size(config.max_heap);
  if (config.max_heap < kSmallestHeap) {
    refuse("-Xmx{} is smaller than the smallest heap ({})", max_heap, format_size(kSmallestHeap));
  }
  if (config.max_heap > collector.largest_heap) {
    refuse("-Xmx{} is larger than the {} that compressed references reach under --gc {}", max_heap,
           format_size(collector.largest_heap), config.collector);
  }
  if (config.initial_heap > config.max_heap) {
    refuse("-Xms{} is larger than the heap (-Xmx{})", format_size(config.initial_heap), max_heap);
  }
  if (config.nursery_size > config.max_heap) {
    const std::string option = config.nursery_is_parameter ? fmt::format("--gc {}:nursery=", config.collector) : "-Xmn";
    refuse("{}{} is larger than the heap (-Xmx{})", option, format_size(config.nursery_size), max_heap);
  }
  if (config.sizing == create_pause_sizing && !collector.is_generational) {
    refuse("--gc {} cannot follow a pause goal: only a generational collector's pauses depend on its sizes",
           config.collector);
  }
}

}  // namespace heddle::gc
