#include "gc/config.hpp"

#include <algorithm>
#include <array>

#include "gc/collectors/collectors.hpp"
#include "gc/memory_limit.hpp"
#include "gc/plugin.hpp"
#include "threading/options/refuse.hpp"
#include "threading/options/specification.hpp"

namespace heddle::gc {
namespace {

using threading::choose;
using threading::refuse;

constexpr size_t kSmallestHeap = 2 * kMiB;
constexpr unsigned kMostThreads = 1024;

SizingFactory find_sizing(std::string_view name) {
  if (!threading::is_plugin_path(name)) {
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

}  // namespace

size_t default_max_heap() {
  static const size_t quarter = align_up(usable_memory() / 4, kHugePageSize);
  return std::clamp(quarter, kSmallestHeap, kSemispace.largest_heap);
}

std::span<const CollectorInfo* const> collectors() { return kCollectors; }

std::span<const Parameter> common_parameters() { return kCommonParameters; }

const CollectorInfo& find_collector(std::string_view name) {
  if (threading::is_plugin_path(name)) return load_plugin(name);
  threading::Choices<const CollectorInfo*> choices;
  for (const CollectorInfo* collector : kCollectors) choices.emplace_back(collector->name, collector);
  return *choose(name, "collector", choices);
}

void parse_collector(std::string_view text, Config& config) {
  threading::Specification specification("--gc", text);
  const CollectorInfo& collector = find_collector(specification.name());
  config.collector = specification.name();
  specification.offer(collector.parameters, config);
  const CollectorInfo& standard = *kCollectors.front();
  if (&collector != &standard && collector.create == standard.create) specification.offer(standard.parameters, config);
  specification.offer(kCommonParameters, config);
  specification.apply();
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
