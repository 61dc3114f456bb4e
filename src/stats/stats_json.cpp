#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "src/stats/json_string.hpp"
#include "src/stats/run_record.hpp"

namespace heddle::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

Json describe(const threading::Distribution& values) {
  return {{"count", values.count()},
          {"mean", values.mean()},
          {"p50", values.percentile(0.5)},
          {"p90", values.percentile(0.9)},
          {"p99", values.percentile(0.99)},
          {"p999", values.percentile(0.999)},
          {"max", values.max()}};
}

Json describe(const runtime::Options& options, const runtime::Program& program) {
  return {{"heddle_version", HEDDLE_VERSION},
          {"jdk", options.jdk_home},
          {"jdk_version", options.jdk_version},
          {"program", program.name},
          {"arguments", program.arguments},
          {"vm_arguments", options.vm_arguments},
          {"workers", options.threading.workers},
          {"scheduler", options.threading.policy},
          {"slice_ns", options.threading.slice_ns},
          {"stack_bytes", options.threading.stack_size},
          {"gc", options.gc.collector},
          {"max_heap_bytes", options.gc.max_heap},
          {"initial_heap_bytes", options.gc.initial_heap},
          {"nursery_bytes", options.gc.nursery_size},
          {"gc_stress_bytes", options.gc.stress_bytes},
          {"gc_verify", options.gc.verify},
          {"seed", options.seed ? Json(*options.seed) : Json()},
          {"jit", name_of(options.jit.mode)},
          {"polls", name_of_polls(options.jit)}};
}

std::string key_of(size_t activity) { return name_of(static_cast<threading::Activity>(activity)) + std::string("_ns"); }

Json describe(const threading::ThreadTimes& times) {
  Json json = {{"id", times.id}, {"name", times.name}};
  for (size_t activity = 0; activity < times.ns.size(); ++activity) json[key_of(activity)] = times.ns[activity];
  return json;
}

Json describe(const threading::Contention& contention) {
  return {{"monitor", contention.monitor},      {"method", contention.site.method},
          {"bci", contention.site.bci},         {"line", contention.site.line},
          {"count", contention.count},          {"blocked_ns", contention.blocked_ns},
          {"longest_ns", contention.longest_ns}};
}

Json describe(const threading::ThreadStatistics& threads) {
  Json json = {{"started", threads.started},   {"peak", threads.peak},
               {"switches", threads.switches}, {"preemptions", threads.preemptions},
               {"steals", threads.steals},     {"run_queue_wait_ns", describe(threads.run_queue_wait_ns)},
               {"fairness", threads.fairness}, {"worker_utilisation", threads.utilisation}};
  for (size_t activity = 0; activity < threads.times_ns.size(); ++activity) {
    json[key_of(activity)] = describe(threads.times_ns[activity]);
  }
  json["busiest"] = json["most_contended"] = Json::array();
  for (const threading::ThreadTimes& times : threads.busiest) json["busiest"].push_back(describe(times));
  for (const threading::Contention& worst : threads.most_contended) json["most_contended"].push_back(describe(worst));
  return json;
}

Json describe(const threading::SafepointTimes& times) {
  return {{"time_to_safepoint_ns", describe(times.time_to_safepoint_ns)}, {"pause_ns", describe(times.pause_ns)}};
}

Json describe(const threading::SlowSafepoint& slow) {
  return {{"time_to_safepoint_ns", slow.time_to_safepoint_ns},
          {"cause", threading::name_of(slow.cause)},
          {"thread", slow.site.thread},
          {"method", slow.site.method},
          {"bci", slow.site.bci},
          {"line", slow.site.line},
          {"descheduled", slow.descheduled},
          {"stack", slow.site.stack}};
}

Json describe(const threading::SafepointStatistics& safepoints) {
  Json json = {{"count", safepoints.count}, {"descheduled", safepoints.descheduled}};
  json.update(describe(safepoints.all));
  for (size_t cause = 0; cause < threading::kCauseCount; ++cause) {
    json["by_cause"][threading::name_of(static_cast<threading::Cause>(cause))] = describe(safepoints.by_cause[cause]);
  }
  json["slowest"] = Json::array();
  for (const threading::SlowSafepoint& slow : safepoints.slowest) json["slowest"].push_back(describe(slow));
  return json;
}

Json describe(const gc::Statistics& gc) {
  Json phases = Json::object();
  for (const auto& [name, times] : gc.phases) phases[name] = describe(times);
  return {{"collections", gc.collections},
          {"whole_collections", gc.whole_collections},
          {"parallel_collections", gc.parallel_collections},
          {"allocated_bytes", gc.allocated_bytes},
          {"copied_bytes", gc.copied_bytes},
          {"page_fault_ns", describe(gc.page_fault_ns)},
          {"phases", phases}};
}

Json describe(const runtime::jit::Statistics& jit) {
  return {{"compilations", jit.compile_ns.count()}, {"loop_entries", jit.loop_entries},
          {"compile_ns", describe(jit.compile_ns)}, {"bytecode_bytes", jit.bytecode_bytes},
          {"code_bytes", jit.code_bytes},           {"freed_code_bytes", jit.freed_code_bytes},
          {"refused_methods", jit.refused_methods}, {"deoptimisations", jit.deoptimisations},
          {"invalidations", jit.invalidations}};
}

/// The percentiles that have at least one value above them, and the maximum.
Json percentile_curve(const threading::Distribution& values) {
  Json curve = Json::object();
  for (const double percent : {10., 25., 50., 75., 90., 95., 98., 99., 99.5, 99.8, 99.9, 99.95, 99.98, 99.99, 99.999}) {
    const double fraction = percent / 100;
    if (static_cast<double>(values.count()) * (1 - fraction) < 0.999) break;
    curve[fmt::format("{}", percent)] = values.percentile(fraction);
  }
  if (values.count() > 0) curve["100"] = values.max();
  return curve;
}

Json curves(const threading::Statistics& statistics, int64_t wall_ns) {
  Json utilisation = Json::object();
  for (const auto& [window_ns, share] : statistics.safepoints.utilisation.curve(wall_ns)) {
    utilisation[std::to_string(window_ns)] = share;
  }
  return {{"run_queue_wait_ns", percentile_curve(statistics.threads.run_queue_wait_ns)},
          {"time_to_safepoint_ns", percentile_curve(statistics.safepoints.all.time_to_safepoint_ns)},
          {"pause_ns", percentile_curve(statistics.safepoints.all.pause_ns)},
          {"mutator_utilisation", utilisation}};
}

}  // namespace

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string stats_json(const RunRecord& run) {
  Json json = {{"schema", kSchema},
               {"config", describe(run.options, run.program)},
               {"wall_ns", run.usage.wall_ns},
               {"cpu_ns", run.usage.cpu_ns},
               {"peak_rss_bytes", run.usage.peak_rss_bytes},
               {"threads", describe(run.statistics.threading.threads)},
               {"safepoints", describe(run.statistics.threading.safepoints)},
               {"gc", describe(run.statistics.gc)},
               {"jit", describe(run.statistics.jit)},
               {"curves", curves(run.statistics.threading, run.usage.wall_ns)}};
  if (const ExploreFigures* explore = run.explore) {
    json["explore"] = {{"schedules", explore->schedules}, {"steps", explore->steps},
                       {"search_ns", explore->search_ns}, {"bugs", explore->bugs},
                       {"races", explore->races},         {"complete", explore->is_complete}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace heddle::cli
