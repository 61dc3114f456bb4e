// ThreadMXBean. It knows the platform threads only.

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/wait_graph.hpp"
#include "runtime/jdk/management/natives.hpp"
#include "runtime/jdk/management/thread_snapshot.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/cpu_time.hpp"
#include "threading/safepoint.hpp"

namespace heddle::runtime {
namespace {

using threading::WaitReason;

constinit KnownClass thread_class{"java/lang/Thread"};
constinit KnownField<int64_t> thread_id{"java/lang/Thread", "tid"};
constinit KnownClass info_class{"java/lang/management/ThreadInfo"};
constinit KnownMethod info_constructor{"java/lang/management/ThreadInfo", "<init>",
                                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                       "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

/// For contention, which is not monitored, and for the CPU time of a thread that is not alive.
constexpr int64_t kNotTimed = -1;

std::vector<Thread*> platform_threads() {
  std::vector<Thread*> threads;
  for_each_platform_thread([&](Thread& thread) { threads.push_back(&thread); });
  return threads;
}

Object* new_thread_info(Thread& thread, const Snapshot& snapshot, const Findings& findings) {
  const Local target(thread, findings.at(snapshot.thread));
  const Local lock(thread, findings.at(snapshot.lock));
  const Local owner(thread, findings.at(snapshot.lock_owner));
  const Local stack(thread, new_stack_trace(thread, snapshot.stack));
  const Local monitors(thread, findings.array_of(object_class.get(thread), snapshot.monitors));
  const Local depths(thread, new_array_of(thread, primitive_class(BasicType::Int), monitors.array()->length));
  std::ranges::copy(snapshot.monitor_depths, depths.array()->data<int32_t>());
  const Local synchronizers(thread, findings.array_of(object_class.get(thread), snapshot.synchronizers));
  return info_constructor.construct(thread, target, snapshot.status, lock, owner, snapshot.blocked_count, kNotTimed,
                                    snapshot.waited_count, kNotTimed, stack, monitors, depths, synchronizers);
}

/// The threads with these ids, with null for an id that none has; or all of them if `ids` is null.
std::vector<Thread*> select_threads(Array* ids) {
  std::vector<Thread*> threads = platform_threads();
  if (ids == nullptr) return threads;
  std::unordered_map<int64_t, Thread*> by_id;
  for (Thread* thread : threads) by_id[thread_id.get(thread->object.get())] = thread;
  threads.clear();
  for (const int64_t id : std::span(ids->data<int64_t>(), ids->length)) threads.push_back(by_id[id]);
  return threads;
}

/// A negative `max_depth` asks for whole stacks.
Array* dump_threads(Thread& thread, Handle ids, bool monitors, bool synchronizers, int32_t max_depth) {
  const DumpRequest request{max_depth < 0 ? SIZE_MAX : static_cast<size_t>(max_depth), monitors, synchronizers};
  Findings findings(thread);
  std::vector<std::optional<Snapshot>> snapshots;
  findings.gather(thread_counts().live, [&] {
    SynchronizersByOwner owned = request.synchronizers ? find_owned_synchronizers() : SynchronizersByOwner();
    snapshots.clear();
    for (const Thread* target : select_threads(ids.array())) {
      snapshots.push_back(target == nullptr ? std::nullopt
                                            : std::optional(take_snapshot(*target, request, owned, findings)));
    }
  });
  return make_array(thread, info_class.get(thread), snapshots.size(), [&](size_t i) {
    return snapshots[i] ? new_thread_info(thread, *snapshots[i], findings) : nullptr;
  });
}

void fill_thread_infos(Thread& thread, Handle ids, int32_t max_depth, Handle infos) {
  const Local dumped(thread, dump_threads(thread, ids, false, false, max_depth));
  copy_array(thread, dumped, 0, infos, 0, dumped.array()->length);
}

/// The java.lang.Threads of those that `select` picks at a safepoint.
template <typename Select>
Array* thread_objects(Thread& thread, Select select) {
  Findings findings(thread);
  std::vector<int32_t> indices;
  findings.gather(thread_counts().live, [&] {
    indices.clear();
    for (const Thread* selected : select()) indices.push_back(findings.keep(selected->object.get()));
  });
  return findings.array_of(thread_class.get(thread), indices);
}

Array* all_threads(Thread& thread) { return thread_objects(thread, platform_threads); }

/// Follows the wait-for graph from each thread. As in HotSpot, the path by which a cycle is first reached counts too.
template <bool WithSynchronizers>
std::vector<Thread*> deadlocked_threads() {
  std::vector<Thread*> deadlocked;
  std::unordered_map<const Thread*, const Thread*> first_reached_from;
  for (Thread* start : platform_threads()) {
    const size_t before = deadlocked.size();
    Thread* next = start;
    while (next != nullptr && first_reached_from.emplace(next, start).second) {
      if (is_platform_thread(*next)) deadlocked.push_back(next);
      const WaitReason reason = next->wait().reason;
      const bool follow = reason == WaitReason::Monitor || (WithSynchronizers && reason == WaitReason::Park);
      next = follow ? blocker_of(*next) : nullptr;
    }
    if (next == nullptr || first_reached_from[next] != start) deadlocked.resize(before);
  }
  return deadlocked;
}

template <bool WithSynchronizers>
Array* find_deadlocks(Thread& thread) {
  Array* threads = thread_objects(thread, deadlocked_threads<WithSynchronizers>);
  return threads->length == 0 ? nullptr : threads;
}

void fill_cpu_times(Thread& thread, Handle ids, Handle times) {
  threading::measure_cpu_times(thread);
  threading::stop_the_world(thread, threading::Cause::ThreadDump, [&] {
    std::ranges::transform(select_threads(ids.array()), times.array()->data<int64_t>(), [](const Thread* target) {
      return target != nullptr ? threading::cpu_time_of(*target) : kNotTimed;
    });
  });
}

/// An `id` of zero means the caller.
int64_t cpu_time(Thread& thread, int64_t id) {
  if (id == 0) {
    threading::measure_cpu_times(thread);
    return threading::cpu_time_of(thread);
  }
  const Local id_then_time(thread, new_array_of(thread, primitive_class(BasicType::Long), 1));
  *id_then_time.array()->data<int64_t>() = id;
  fill_cpu_times(thread, id_then_time, id_then_time);
  return *id_then_time.array()->data<int64_t>();
}

/// The library itself hides the times while they are disabled.
void set_cpu_time_enabled(Thread& thread, bool enabled) {
  if (enabled) threading::measure_cpu_times(thread);
}

int64_t started_count(Handle /*management*/) { return static_cast<int64_t>(thread_counts().started); }
int32_t live_count(Handle /*management*/) { return static_cast<int32_t>(thread_counts().live); }
int32_t peak_count(Handle /*management*/) { return static_cast<int32_t>(thread_counts().peak); }

int32_t daemon_count(Handle /*management*/) {
  return static_cast<int32_t>(std::ranges::count_if(platform_threads(), &Thread::is_daemon));
}

}  // namespace

void add_thread_bean_natives() {
  add_natives("sun/management/ThreadImpl", {
                                               native<all_threads>("getThreads"),
                                               native<fill_thread_infos>("getThreadInfo1"),
                                               native<dump_threads>("dumpThreads0"),
                                               native<find_deadlocks<false>>("findMonitorDeadlockedThreads0"),
                                               native<find_deadlocks<true>>("findDeadlockedThreads0"),
                                               native<cpu_time>("getThreadTotalCpuTime0"),
                                               native<cpu_time>("getThreadUserCpuTime0"),
                                               native<fill_cpu_times>("getThreadTotalCpuTime1"),
                                               native<fill_cpu_times>("getThreadUserCpuTime1"),
                                               native<set_cpu_time_enabled>("setThreadCpuTimeEnabled0"),
                                               leaf<reset_peak_thread_count>("resetPeakThreadCount0"),
                                           });
  add_natives("sun/management/VMManagementImpl", {
                                                     leaf<started_count>("getTotalThreadCount"),
                                                     leaf<live_count>("getLiveThreadCount"),
                                                     leaf<peak_count>("getPeakThreadCount"),
                                                     leaf<daemon_count>("getDaemonThreadCount"),
                                                 });
}

}  // namespace heddle::runtime
