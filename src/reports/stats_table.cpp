#include <fmt/format.h>

#include <algorithm>

#include "src/reports/run_record.hpp"
#include "src/reports/units.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kSlowestShown = 5;
constexpr std::string_view kRow = "{:<20}{:>12}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}\n";

std::string counted(uint64_t count, std::string_view one, std::string_view plural_ending = "s") {
  return fmt::format("{} {}{}", format_count(count), one, count == 1 ? "" : plural_ending);
}

std::string summary(const RunRecord& run) {
  const threading::ThreadStatistics& threads = run.statistics.threading.threads;
  const gc::Statistics& gc = run.statistics.gc;
  return fmt::format(
      "heddle    {}, {} collector, heap up to {}, JDK {}\n"
      "process   {} wall, {} CPU, {} peak resident\n"
      "threads   {} started, {} at peak, {}, {}, {}\n"
      "heap      {}, {} allocated, {} copied\n",
      counted(run.options.threading.workers, "worker"), run.options.gc.collector, format_bytes(run.options.gc.max_heap),
      run.options.jdk_version, format_duration(run.usage.wall_ns), format_duration(run.usage.cpu_ns),
      format_bytes(run.usage.peak_rss_bytes), format_count(threads.started), format_count(threads.peak),
      counted(threads.switches, "switch", "es"), counted(threads.preemptions, "preemption"),
      counted(threads.steals, "steal"), counted(gc.collections, "collection"), format_bytes(gc.allocated_bytes),
      format_bytes(gc.copied_bytes));
}

std::string row(std::string_view label, const threading::Distribution& values) {
  const auto cell = [&](double ns) { return values.count() == 0 ? "-" : format_duration(ns); };
  return fmt::format(kRow, label, format_count(values.count()), cell(values.mean()), cell(values.percentile(0.5)),
                     cell(values.percentile(0.9)), cell(values.percentile(0.99)), cell(values.percentile(0.999)),
                     cell(values.max()));
}

/// One of the two safepoint times: a row for all causes, then one for each that occurred.
std::string safepoint_rows(std::string_view label, const threading::SafepointStatistics& safepoints,
                           threading::Distribution threading::SafepointTimes::*time) {
  std::string text = row(label, safepoints.all.*time);
  for (size_t cause = 0; cause < threading::kCauseCount; ++cause) {
    const threading::Distribution& values = safepoints.by_cause[cause].*time;
    if (values.count() == 0) continue;
    text += row(fmt::format("  {}", threading::name_of(static_cast<threading::Cause>(cause))), values);
  }
  return text;
}

std::string distributions(const runtime::Statistics& statistics) {
  const threading::SafepointStatistics& safepoints = statistics.threading.safepoints;
  std::string text = fmt::format(kRow, "", "count", "mean", "p50", "p90", "p99", "p99.9", "max");
  text += row("run-queue wait", statistics.threading.threads.run_queue_wait_ns);
  text += safepoint_rows("time to safepoint", safepoints, &threading::SafepointTimes::time_to_safepoint_ns);
  text += safepoint_rows("pause", safepoints, &threading::SafepointTimes::pause_ns);
  if (!statistics.gc.phases.empty()) text += "collection phases\n";
  for (const auto& [name, times] : statistics.gc.phases) text += row("  " + name, times);
  return text;
}

std::string slowest(const std::vector<threading::SlowSafepoint>& safepoints) {
  if (safepoints.empty()) return {};
  std::string text = "\nslowest safepoints, and the thread that was last to stop\n";
  for (size_t i = 0; i < std::min(safepoints.size(), kSlowestShown); ++i) {
    const threading::SlowSafepoint& slow = safepoints[i];
    text += fmt::format("{:>9}  {:<14}  \"{}\"", format_duration(slow.time_to_safepoint_ns),
                        threading::name_of(slow.cause), printable(slow.site.thread));
    if (!slow.site.method.empty()) text += fmt::format(" in {}", printable(slow.site.method));
    if (slow.site.line >= 0) {
      text += fmt::format(", line {}", slow.site.line);
    } else if (slow.site.bci >= 0) {
      text += fmt::format(", bci {}", slow.site.bci);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string stats_table(const RunRecord& run) {
  return fmt::format("\n{}\n{}{}", summary(run), distributions(run.statistics),
                     slowest(run.statistics.threading.safepoints.slowest));
}

}  // namespace heddle::cli
