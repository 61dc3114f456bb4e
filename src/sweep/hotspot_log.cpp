#include "src/sweep/hotspot_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "src/options/words.hpp"

namespace heddle::cli {
namespace {

/// Parts of the names of the VM operations that HotSpot's collectors stop the world for.
constexpr std::string_view kCollectorOperations = "GC Collect G1 Shenandoah Mark Relocate";

std::optional<int64_t> number_after(std::string_view line, std::string_view label) {
  const size_t at = line.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  int64_t number = 0;
  if (std::from_chars(line.data() + at + label.size(), line.data() + line.size(), number).ec != std::errc()) return {};
  return number;
}

}  // namespace

std::string HotSpotLog::flag(std::string_view file) {
  return fmt::format("-Xlog:safepoint,gc:file={}:uptimenanos:filecount=0", file);
}

// [207321525ns] GC(0) Pause Full (System.gc()) 4M->4M(40M) 47.912ms
// [207348455ns] Safepoint "G1CollectFull", Time since last: 46 ns, Reaching safepoint: 2284 ns, ..., Total: 47955082 ns
void HotSpotLog::add_line(std::string_view line) {
  if (const auto number = number_after(line, "] GC(")) collections = std::max<uint64_t>(collections, *number + 1);
  const auto logged_ns = number_after(line, "[");
  const auto reaching_ns = number_after(line, "Reaching safepoint: ");
  const auto total_ns = number_after(line, "Total: ");
  if (!logged_ns || !reaching_ns || !total_ns) return;

  const auto record = [&](threading::SafepointTimes& times) {
    times.time_to_safepoint_ns.record(*reaching_ns);
    times.pause_ns.record(*total_ns);
  };
  ++safepoints.count;
  record(safepoints.all);
  const std::string_view operation = line.substr(0, line.find(','));
  const auto in_operation = [&](std::string_view part) { return operation.find(part) != std::string_view::npos; };
  if (std::ranges::any_of(split_words(kCollectorOperations), in_operation)) {
    record(safepoints.by_cause[static_cast<size_t>(threading::Cause::Gc)]);
  }
  // A line is stamped a little after its safepoint, so two may seem to overlap.
  const int64_t start_ns = std::max(*logged_ns - *total_ns, last_end_ns_);
  last_end_ns_ = start_ns + *total_ns;
  safepoints.utilisation.record_pause(start_ns, last_end_ns_);
}

}  // namespace heddle::cli
