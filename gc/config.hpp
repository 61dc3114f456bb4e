#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "threading/options/parameter.hpp"
#include "threading/options/quantities.hpp"

namespace heddle::gc {

class Collector;
class SizingPolicy;
struct Config;

inline constexpr unsigned kLongestTenure = 15;

/// The order in which a collector copies, which is also the order in which the copies lie.
enum class Order : uint8_t { BreadthFirst, DepthFirst };

using SizingFactory = std::unique_ptr<SizingPolicy> (*)(const Config& config);

/// A quarter of the memory that the process may use, or the largest heap that every built-in collector can have.
size_t default_max_heap();

struct Config {
  /// A built-in collector's name, or a plug-in's path.
  std::string collector = "generational";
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
  /// Clear references only in collections that are asked for, or before memory runs out, so that the program cannot
  /// tell when the others happen.
  bool clears_on_request = false;
  /// The most workers that take part in a collection. 0 is one for each usable CPU. A collector sees the final number.
  unsigned threads = 0;
  unsigned tenure = 1;
  Order order = Order::DepthFirst;
  /// Null leaves the choice to the collector.
  SizingFactory sizing = nullptr;
  /// How much the heap may grow between whole collections, for each live byte. Unset, the sizing policy chooses.
  std::optional<double> ratio = std::nullopt;
  int64_t pause_goal_ns = 1'000'000;
  /// Whether `nursery_size` came from `--gc` rather than `-Xmn`, for messages.
  bool nursery_is_parameter = false;
};

using Parameter = threading::Parameter<Config>;

// For `Parameter::apply`, and for messages.
using threading::format_size;
using threading::parse_bool;
using threading::parse_count;
using threading::parse_duration;
using threading::parse_factor;
using threading::parse_size;

struct CollectorInfo {
  std::string_view name;
  std::string_view summary;
  /// Those beside `common_parameters`.
  std::span<const Parameter> parameters = {};
  /// The largest `Config::max_heap` whose spaces fit below `kHeapAddressLimit`, with as much again for large objects.
  size_t largest_heap = size_t{14} << 30;
  /// Whether it can collect the young objects alone.
  bool is_generational = false;
  /// `config` outlives the collector. A plug-in that leaves this null is a sizing policy for the default collector.
  std::unique_ptr<Collector> (*create)(const Config& config) = nullptr;
  /// The policy to use unless `sizing` names another. Null is `ratio`.
  SizingFactory create_sizing = nullptr;
};

/// For `CollectorInfo::create`.
template <typename Type>
std::unique_ptr<Collector> create_collector(const Config& config) {
  return std::make_unique<Type>(config);
}

/// Every built-in collector, the default first.
std::span<const CollectorInfo* const> collectors();

/// The parameters that every collector takes.
std::span<const Parameter> common_parameters();

// The functions below throw std::invalid_argument with a one-line message that names the cause.

/// A `name` with a slash, or that ends in ".so", is loaded as a plug-in.
const CollectorInfo& find_collector(std::string_view name);

/// Applies the argument of `--gc`, such as "semispace:stress=64k,verify=true".
void parse_collector(std::string_view text, Config& config);

/// The sizing policy that `config` chooses.
std::unique_ptr<SizingPolicy> create_sizing(const Config& config);

/// Checks that the collector exists and that the sizes agree with each other and with it.
void validate(const Config& config);

}  // namespace heddle::gc
