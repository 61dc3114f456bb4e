#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace heddle::gc {

class Collector;

/// A quarter of physical memory, or the largest heap that compressed references reach if that is less.
size_t default_max_heap();

struct Config {
  std::string collector = "semispace";
  /// -Xmx: the most that objects may occupy. A copy reserve is address space beside it.
  size_t max_heap = default_max_heap();
  /// -Xms: the heap's capacity never falls below this. 0 leaves it to the sizing policy.
  size_t initial_heap = 0;
  /// -Xmn: the bytes allocated between collections. 0 leaves it to the sizing policy.
  size_t nursery_size = 0;
  /// Collect whenever this many bytes have been allocated, whatever the sizes above. 0 is off.
  size_t stress_bytes = 0;
  /// Check every root and field around each collection, and make evacuated memory fault when touched.
  bool verify = false;
};

/// One `key=value` of `--gc NAME:key=value,...`.
struct Parameter {
  std::string_view name;
  std::string_view value_name;
  std::string_view summary;
  void (*apply)(std::string_view value, Config& config);
};

struct CollectorInfo {
  std::string_view name;
  std::string_view summary;
  std::span<const Parameter> parameters;
  /// The largest `Config::max_heap` whose spaces fit below `kHeapAddressLimit`.
  size_t largest_heap;
  std::unique_ptr<Collector> (*create)(const Config& config);
};

/// Every built-in collector.
std::span<const CollectorInfo> collectors();

// The functions below throw std::invalid_argument with a one-line message that names the cause.

const CollectorInfo& find_collector(std::string_view name);

/// Reads a number of bytes with an optional suffix k, m, g or t in either case, as `java -Xmx` does.
size_t parse_size(std::string_view text);

/// Applies the argument of `--gc`, such as "semispace:stress=64k,verify=true".
void parse_collector(std::string_view specification, Config& config);

/// Checks that the collector exists and that the sizes agree with each other and with it.
void validate(const Config& config);

/// The shortest text that `parse_size` reads as `bytes`.
std::string format_size(size_t bytes);

}  // namespace heddle::gc
