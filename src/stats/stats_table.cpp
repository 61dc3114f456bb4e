#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/quoting.hpp"
#include "src/stats/run_record.hpp"
#include "src/units.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kSlowestShown = 5;
constexpr size_t kBusiestShown = 8;
constexpr size_t kContendedShown = 5;
constexpr std::string_view kRow = "{:<20}{:>12}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}\n";

std::string counted(uint64_t count, std::string_view one, std::string_view plural_ending = "s") {
  return fmt::format("{} {}{}", format_count(count), one, count == 1 ? "" : plural_ending);
}

double mean(const std::vector<double>& values) {
  return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::string summary(const RunRecord& run) {
  const threading::ThreadStatistics& threads = run.statistics.threading.threads;
  const gc::Statistics& gc = run.statistics.gc;
  const runtime::jit::Statistics& jit = run.statistics.jit;
  return fmt::format(
      "heddle    {}, {} collector, heap up to {}, JDK {}\n"
      "process   {} wall, {} CPU, {} peak resident\n"
      "threads   {} started, {} at peak, {}, {}, {}\n"
      "schedule  {}, fairness {:.3f}, workers {:.0f}% busy\n"
      "heap      {}, {} allocated, {} copied\n"
      "jit       {}, {} in {}, {} of code, {}\n",
      counted(run.options.threading.workers, "worker"), run.options.gc.collector, format_bytes(run.options.gc.max_heap),
      run.options.jdk_version, format_duration(run.usage.wall_ns), format_duration(run.usage.cpu_ns),
      format_bytes(run.usage.peak_rss_bytes), format_count(threads.started), format_count(threads.peak),
      counted(threads.switches, "switch", "es"), counted(threads.preemptions, "preemption"),
      counted(threads.steals, "steal"), printable(run.options.threading.policy), threads.fairness,
      100 * mean(threads.utilisation), counted(gc.collections, "collection"), format_bytes(gc.allocated_bytes),
      format_bytes(gc.copied_bytes), name_of(run.options.jit.mode), counted(jit.compile_ns.count(), "compilation"),
      format_duration(jit.compile_ns.mean() * static_cast<double>(jit.compile_ns.count())),
      format_bytes(jit.code_bytes), counted(jit.deoptimisations, "deoptimisation"));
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
  text += row("first use of memory", statistics.gc.page_fault_ns);
  if (!statistics.gc.phases.empty()) text += "collection phases\n";
  for (const auto& [name, times] : statistics.gc.phases) text += row("  " + name, times);
  return text;
}

std::string place_of(const threading::Site& site) {
  std::string text = site.method.empty() ? "" : fmt::format(" in {}", printable(site.method));
  if (site.line >= 0) return fmt::format("{}, line {}", text, site.line);
  return site.bci >= 0 ? fmt::format("{}, bci {}", text, site.bci) : text;
}

std::string busiest(const std::vector<threading::ThreadTimes>& threads) {
  if (threads.empty()) return {};
  std::string text = fmt::format("\n{:>9}{:>10}{:>10}{:>10}  busiest threads\n", "run", "queue", "blocked", "wait");
  for (size_t i = 0; i < std::min(threads.size(), kBusiestShown); ++i) {
    for (const int64_t ns : threads[i].ns) text += fmt::format("{:>9} ", format_duration(ns));
    text += fmt::format(" #{} \"{}\"\n", threads[i].id, printable(threads[i].name));
  }
  return text;
}

std::string most_contended(const std::vector<threading::Contention>& monitors) {
  if (monitors.empty()) return {};
  std::string text = fmt::format("\n{:>9}{:>10}{:>10}  most contended monitors\n", "blocked", "times", "longest");
  for (size_t i = 0; i < std::min(monitors.size(), kContendedShown); ++i) {
    const threading::Contention& monitor = monitors[i];
    text += fmt::format("{:>9} {:>9} {:>9}  {}{}\n", format_duration(monitor.blocked_ns), format_count(monitor.count),
                        format_duration(monitor.longest_ns), printable(monitor.monitor), place_of(monitor.site));
  }
  return text;
}

std::string slowest(const std::vector<threading::SlowSafepoint>& safepoints) {
  if (safepoints.empty()) return {};
  std::string text = "\nslowest safepoints, and the thread that was last to stop\n";
  for (size_t i = 0; i < std::min(safepoints.size(), kSlowestShown); ++i) {
    const threading::SlowSafepoint& slow = safepoints[i];
    text += fmt::format("{:>9}  {:<14}  \"{}\"", format_duration(slow.time_to_safepoint_ns),
                        threading::name_of(slow.cause), printable(slow.site.thread));
    text += place_of(slow.site);
    text += slow.descheduled ? " (descheduled)\n" : "\n";
  }
  return text;
}

}  // namespace

std::string stats_table(const RunRecord& run) {
  if (const ExploreFigures* explore = run.explore) {
    return fmt::format("\nschedules {}, steps {}, races {}, bugs {}\n", explore->schedules, explore->steps,
                       explore->races, explore->bugs);
  }
  return fmt::format("\n{}\n{}{}{}{}", summary(run), distributions(run.statistics),
                     busiest(run.statistics.threading.threads.busiest),
                     most_contended(run.statistics.threading.threads.most_contended),
                     slowest(run.statistics.threading.safepoints.slowest));
}

}  // namespace heddle::cli
