#include "src/stats/trace_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "src/stats/json_string.hpp"

namespace heddle::cli {
namespace {

using threading::Event;
using threading::Stop;

constexpr int kSchema = 1;
constexpr size_t kPieceBytes = size_t{64} << 10;
/// Readers scale microseconds in floating point, so a time may come out 1 ns off. Slices end early by more than that,
/// or they would seem to overlap the next, and arrows land late by as much.
constexpr int64_t kSlackNs = 2;

/// The format groups tracks by process and thread. The numbers are made up, and never the same for two tracks.
struct Track {
  int group;
  uint64_t id;
};

enum Group : int { kVm = 1, kWorkers, kThreads };
constexpr Track kSafepointTrack{kVm, 10};
constexpr Track kGapTrack{kVm, 11};

Track worker_track(size_t worker) { return {kWorkers, 1000 + 2 * worker}; }
Track arrival_track(size_t worker) { return {kWorkers, 1001 + 2 * worker}; }
Track thread_track(uint64_t fiber) { return {kThreads, 100'000 + fiber}; }

/// A fiber's unbroken time on a worker.
struct Run {
  uint64_t fiber;
  int64_t begin_ns;
  int64_t end_ns;
  size_t worker;
  const char* ending;
};

class TraceWriter {
 public:
  TraceWriter(const threading::Timeline& timeline, const Append& append) : timeline_(timeline), append_(append) {}

  void write() {
    put(R"({{"otherData":{{"heddle_trace_schema":{},"dropped_events":{}}},"traceEvents":[)", kSchema,
        timeline_.dropped_events);
    name_tracks();
    for (size_t worker = 0; worker < timeline_.workers.size(); ++worker) follow_worker(worker);
    write_runs();
    write_arrows();
    for (const threading::SafepointRecord& safepoint : timeline_.safepoints) write_safepoint(safepoint);
    for (const auto& [name, time_ns, value] : timeline_.samples) {
      begin("C", json_string(name), kSafepointTrack, time_ns);
      put(R"(,"args":{{"bytes":{}}}}})", value);
    }
    for (const auto& gap : timeline_.gaps) slice(kGapTrack, R"("events dropped")", gap.begin_ns, gap.end_ns);
    put("\n]}}\n");
    flush();
  }

 private:
  template <typename... Arguments>
  void put(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Arguments>(arguments)...);
  }

  /// For what every event has, since parsing a format would take most of the time.
  void add(auto... pieces) { (text_.append(std::string_view(pieces)), ...); }

  void put_microseconds(int64_t ns) {
    // The thousand keeps the fraction's leading zeros.
    add(fmt::format_int(ns / 1000).c_str(), ".", fmt::format_int(1000 + ns % 1000).c_str() + 1);
  }

  void flush() {
    append_({text_.data(), text_.size()});
    text_.clear();
  }

  /// Opens an event. `name` is JSON already.
  void begin(std::string_view phase, std::string_view name, Track track, int64_t time_ns) {
    const int64_t ns = std::max<int64_t>(time_ns - timeline_.begin_ns, 0);
    if (text_.size() >= kPieceBytes) flush();
    add(std::exchange(separator_, ",\n"), R"({"ph":")", phase, R"(","name":)", name, R"(,"pid":)",
        fmt::format_int(track.group).c_str(), R"(,"tid":)", fmt::format_int(track.id).c_str(), R"(,"ts":)");
    put_microseconds(ns);
  }

  void slice(Track track, std::string_view name, int64_t begin_ns, int64_t end_ns, std::string_view arguments = {}) {
    const int64_t ns = end_ns - begin_ns - kSlackNs;
    if (ns <= 0) return;
    begin("X", name, track, begin_ns);
    add(R"(,"dur":)");
    put_microseconds(ns);
    arguments.empty() ? add("}") : add(R"(,"args":{)", arguments, "}}");
  }

  void label(std::string_view what, Track track, std::string_view name) {
    begin("M", what, track, 0);
    put(R"(,"args":{{"name":{}}}}})", name);
  }

  void name_tracks() {
    label(R"("process_name")", kSafepointTrack, R"("VM")");
    label(R"("process_name")", worker_track(0), R"("Workers")");
    label(kThreadName, kSafepointTrack, R"("safepoints")");
    if (!timeline_.gaps.empty()) label(kThreadName, kGapTrack, R"("gaps")");
    for (size_t worker = 0; worker < timeline_.workers.size(); ++worker) {
      label(kThreadName, worker_track(worker), fmt::format(R"("worker {}")", worker));
      label(kThreadName, arrival_track(worker), fmt::format(R"("worker {} arrivals")", worker));
    }
    for (const auto& [fiber, name] : timeline_.names) {
      const std::string& quoted = names_[fiber] = json_string(name.empty() ? fmt::format("#{}", fiber) : name);
      if (names_.size() == 1) label(R"("process_name")", thread_track(fiber), R"("Threads")");
      label(kThreadName, thread_track(fiber), quoted);
    }
  }

  /// Writes the waits, and collects the runs and the wakes.
  void follow_worker(size_t worker) {
    const size_t first_run = runs_.size();
    for (const Event& event : timeline_.workers[worker]) {
      const bool follows_run = runs_.size() > first_run && runs_.back().fiber == event.fiber;
      if (event.kind == Event::Kind::Steal) {
        begin("i", R"("steal")", worker_track(worker), event.time_ns);
        put(R"(,"s":"t"}})");
      } else if (event.kind == Event::Kind::Start || event.kind == Event::Kind::Pending) {
        if (event.kind == Event::Kind::Start && event.waker != 0) wakes_.push_back(&event);
        const bool stays = event.kind == Event::Kind::Start && follows_run && event.ready_ns == runs_.back().end_ns &&
                           event.stop != Stop::InNative;
        stays ? void(runs_.back().end_ns = event.time_ns) : write_wait(event);
      } else {
        if (!follows_run || runs_.back().end_ns != event.since_ns) {
          runs_.push_back({event.fiber, event.since_ns, 0, worker, nullptr});
        }
        runs_.back().end_ns = event.time_ns;
        runs_.back().ending = event.kind == Event::Kind::Stop ? name_of(event.stop) : "unfinished";
      }
    }
  }

  void write_wait(const Event& event) {
    const char* reason = event.stop == Stop::InNative ? "native" : name_of(event.reason);
    slice(thread_track(event.fiber), fmt::format(R"("wait: {}")", reason), event.since_ns, event.ready_ns);
    slice(thread_track(event.fiber), R"("ready")", event.ready_ns, event.time_ns);
  }

  void write_runs() {
    for (const Run& run : runs_) {
      slice(worker_track(run.worker), names_[run.fiber], run.begin_ns, run.end_ns);
      slice(thread_track(run.fiber), R"("running")", run.begin_ns, run.end_ns,
            fmt::format(R"("worker":{},"end":"{}")", run.worker, run.ending));
    }
  }

  /// An arrow needs a slice at each end, and one may have been dropped.
  void write_arrows() {
    const auto place_of = [](const Run& run) { return std::tuple(run.fiber, run.begin_ns); };
    std::ranges::sort(runs_, {}, place_of);
    const auto runs_at = [&](uint64_t fiber, int64_t time_ns) {
      const auto after = std::ranges::lower_bound(runs_, std::tuple(fiber, time_ns), {}, place_of);
      return after != runs_.begin() && after[-1].fiber == fiber && time_ns + 2 * kSlackNs < after[-1].end_ns;
    };
    size_t arrows = 0;
    for (const Event* wake : wakes_) {
      if (!runs_at(wake->waker, wake->ready_ns) || !runs_at(wake->fiber, wake->time_ns + kSlackNs)) continue;
      begin("s", R"("wake")", thread_track(wake->waker), wake->ready_ns);
      put(R"(,"cat":"wake","id":{}}})", ++arrows);
      begin("f", R"("wake")", thread_track(wake->fiber), wake->time_ns + kSlackNs);
      put(R"(,"cat":"wake","id":{},"bp":"e"}})", arrows);
    }
  }

  void write_safepoint(const threading::SafepointRecord& record) {
    const int64_t begin_ns = record.requested_ns;
    std::string arguments = fmt::format(R"("number":{},"requester":{})", record.number, record.requester);
    if (record.site) {
      arguments += fmt::format(R"(,"last_thread":{},"last_method":{})", json_string(record.site->thread),
                               json_string(record.site->method));
    }
    slice(kSafepointTrack, fmt::format(R"("safepoint: {}")", name_of(record.cause)), begin_ns,
          begin_ns + record.pause_ns, arguments);
    int64_t time_ns = begin_ns + record.time_to_safepoint_ns;
    slice(kSafepointTrack, R"("time to safepoint")", begin_ns, time_ns);
    for (const threading::Phase& phase : record.phases) {
      slice(kSafepointTrack, json_string(phase.name), time_ns, time_ns + phase.nanoseconds);
      time_ns += phase.nanoseconds;
    }
    for (const threading::Arrival& arrival : record.arrivals) {
      slice(arrival_track(arrival.worker), R"("arriving")", begin_ns, begin_ns + arrival.after_ns,
            fmt::format(R"("safepoint":{},"descheduled_ns":{})", record.number, arrival.descheduled_ns));
    }
  }

  static constexpr std::string_view kThreadName = R"("thread_name")";

  const threading::Timeline& timeline_;
  const Append& append_;
  fmt::memory_buffer text_;
  std::string_view separator_ = "\n";
  /// As JSON.
  std::unordered_map<uint64_t, std::string> names_;
  std::vector<Run> runs_;
  std::vector<const Event*> wakes_;
};

}  // namespace

void write_trace(const threading::Timeline& timeline, const Append& append) { TraceWriter(timeline, append).write(); }

}  // namespace heddle::cli
