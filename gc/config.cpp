#include "gc/config.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "gc/object.hpp"
#include "gc/semispace.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kSmallestHeap = 2 * kMiB;
/// Each is 1024 times the one before.
constexpr std::string_view kSizeSuffixes = "kmgt";

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(format, std::forward<Arguments>(arguments)...));
}

bool parse_bool(std::string_view text) {
  if (text != "true" && text != "false") refuse("'{}' is neither true nor false", text);
  return text == "true";
}

constexpr std::array kCommonParameters{
    Parameter{"stress", "BYTES", "collect whenever this many bytes have been allocated",
              [](std::string_view value, Config& config) { config.stress_bytes = parse_size(value); }},
    Parameter{"verify", "true|false", "check every root and field around each collection",
              [](std::string_view value, Config& config) { config.verify = parse_bool(value); }},
};

constexpr std::array kCollectors{
    CollectorInfo{"semispace", "copies the whole heap at each collection", kCommonParameters, kLargestSemispaceHeap,
                  create_semispace},
};

template <typename Entry>
const Entry& find_named(std::span<const Entry> table, std::string_view name, std::string_view what) {
  std::string choices;
  for (const Entry& entry : table) {
    if (entry.name == name) return entry;
    choices += fmt::format("{}'{}'", choices.empty() ? "" : ", ", entry.name);
  }
  refuse("unknown {} '{}'; choose from {}", what, name, choices);
}

void apply_setting(const CollectorInfo& collector, std::string_view setting, Config& config) {
  const size_t equals = setting.find('=');
  const Parameter& parameter =
      find_named(collector.parameters, setting.substr(0, equals), fmt::format("{} parameter", collector.name));
  if (equals == std::string_view::npos) {
    refuse("--gc {}:{} needs a value: {}={}", collector.name, setting, parameter.name, parameter.value_name);
  }
  try {
    parameter.apply(setting.substr(equals + 1), config);
  } catch (const std::invalid_argument& error) {
    refuse("--gc {}:{}: {}", collector.name, setting, error.what());
  }
}

}  // namespace

size_t default_max_heap() {
  const auto physical = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(align_up(physical / 4, kHugePageSize), kCollectors.front().largest_heap);
}

std::span<const CollectorInfo> collectors() { return kCollectors; }

const CollectorInfo& find_collector(std::string_view name) { return find_named(collectors(), name, "collector"); }

size_t parse_size(std::string_view text) {
  std::string_view digits = text;
  size_t shift = 0;
  if (!text.empty()) {
    const size_t suffix = kSizeSuffixes.find(static_cast<char>(std::tolower(static_cast<unsigned char>(text.back()))));
    if (suffix != std::string_view::npos) {
      shift = 10 * (suffix + 1);
      digits.remove_suffix(1);
    }
  }
  size_t count = 0;
  const char* digits_end = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), digits_end, count);
  if (error == std::errc::invalid_argument || end != digits_end) {
    refuse("'{}' is not a size such as 4096, 64k, 512m or 2g", text);
  }
  if (error != std::errc() || count > SIZE_MAX >> shift) refuse("the size '{}' is too large", text);
  return count << shift;
}

std::string format_size(size_t bytes) {
  size_t steps = 0;
  for (; bytes != 0 && bytes % kKiB == 0 && steps < kSizeSuffixes.size(); ++steps) bytes /= kKiB;
  return steps == 0 ? std::to_string(bytes) : std::to_string(bytes) + kSizeSuffixes[steps - 1];
}

void parse_collector(std::string_view specification, Config& config) {
  size_t separator = specification.find(':');
  const CollectorInfo& collector = find_collector(specification.substr(0, separator));
  config.collector = collector.name;
  while (separator != std::string_view::npos) {
    specification.remove_prefix(separator + 1);
    separator = specification.find(',');
    apply_setting(collector, specification.substr(0, separator), config);
  }
}

void validate(const Config& config) {
  const CollectorInfo& collector = find_collector(config.collector);
  const std::string max_heap = format_size(config.max_heap);
  if (config.max_heap < kSmallestHeap) {
    refuse("-Xmx{} is smaller than the smallest heap ({})", max_heap, format_size(kSmallestHeap));
  }
  if (config.max_heap > collector.largest_heap) {
    refuse("-Xmx{} is larger than the {} that compressed references reach under --gc {}", max_heap,
           format_size(collector.largest_heap), collector.name);
  }
  if (config.initial_heap > config.max_heap) {
    refuse("-Xms{} is larger than the heap (-Xmx{})", format_size(config.initial_heap), max_heap);
  }
  if (config.nursery_size > config.max_heap) {
    refuse("-Xmn{} is larger than the heap (-Xmx{})", format_size(config.nursery_size), max_heap);
  }
}

}  // namespace heddle::gc
