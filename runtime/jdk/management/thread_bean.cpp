// ThreadMXBean. It knows the platform threads only.

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/classes/loading.hpp"
#include "runtime/classes/unit.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/execution/wait_graph.hpp"
#include "runtime/jdk/management/natives.hpp"
#include "runtime/jdk/management/synchronizers.hpp"
#include "runtime/jdk/natives.hpp"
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

/// What ThreadInfo gives as a time while contention is not monitored.
/// In a ThreadInfo's state.
constexpr int32_t kSuspendedFlag = 0x00100000;
constexpr int64_t kNotTimed = -1;

std::vector<Thread*> platform_threads() {
  std::vector<Thread*> threads;
  for_each_platform_thread([&](Thread& thread) { threads.push_back(&thread); });
  return threads;
}

/// Objects found during a safepoint, when nothing can be allocated, and used after it.
class Findings {
 public:
  explicit Findings(Thread& thread) : thread_(thread), kept_(thread) {}

  /// Runs `inspect` with the world stopped, and again if it finds more objects than there was room for.
  void gather(threading::FunctionRef inspect) {
    for (size_t room = kObjectsPerThread * thread_counts().live;; room = 2 * found_.size()) {
      kept_.set(new_array_of(thread_, object_class.get(thread_), static_cast<int32_t>(room)));
      found_.clear();
      threading::stop_the_world(thread_, threading::Cause::ThreadDump, [&] {
        inspect();
        for (size_t i = 0; i < std::min(room, found_.size()); i++)
          set_element(kept_, static_cast<int32_t>(i), found_[i]);
      });
      if (found_.size() <= room) return;
    }
  }

  /// For `inspect`. Returns the index for `at`.
  int32_t keep(Object* object) {
    found_.push_back(object);
    return static_cast<int32_t>(found_.size() - 1);
  }

  Object* at(int32_t index) const { return element_at(kept_.array(), index); }

  Array* array_of(Class& component, const std::vector<int32_t>& indices) const {
    return make_array(thread_, component, indices.size(), [&](size_t i) { return at(indices[i]); });
  }

 private:
  static constexpr size_t kObjectsPerThread = 8;

  Thread& thread_;
  Local kept_;
  std::vector<Object*> found_;
};

struct DumpRequest {
  size_t max_depth;
  bool monitors;
  bool synchronizers;
};

/// One thread at a safepoint. Objects are indices into the Findings.
struct Snapshot {
  int32_t thread = 0;
  int32_t lock = 0;
  int32_t lock_owner = 0;
  int32_t status = 0;
  int64_t blocked_count = 0;
  int64_t waited_count = 0;
  std::vector<Location> stack;
  std::vector<int32_t> monitors;
  /// For each monitor, the place in `stack` that locked it, or -1 for JNI.
  std::vector<int32_t> monitor_depths;
  std::vector<int32_t> synchronizers;
};

void add_monitors(const Thread& target, const Object* awaited, Findings& findings, Snapshot& snapshot) {
  const auto add = [&](Object* object, int32_t depth) {
    if (object == awaited) return;
    snapshot.monitors.push_back(findings.keep(object));
    snapshot.monitor_depths.push_back(depth);
  };
  if (target.locks.empty()) return;
  int32_t depth = 0;
  for (const Activation& frame : target.frames()) {
    if (static_cast<size_t>(depth) == snapshot.stack.size()) break;
    for (Object* object : frame.locked_objects()) add(object, depth);
    if (!frame.method().is_hidden) depth++;
  }
  for (auto record = target.locks.rbegin(); record != target.locks.rend(); ++record) {
    if (record->frame == LockRecord::kNoFrame) add(record->object.get(), -1);
  }
}

Snapshot take_snapshot(const Thread& target, const DumpRequest& request, SynchronizersByOwner& owned,
                       Findings& findings) {
  Object* monitor = awaited_object(target);
  const Thread* owner = monitor != nullptr ? lock_owner(monitor) : nullptr;
  Object* blocker = park_blocker_of(target);
  Snapshot snapshot;
  snapshot.thread = findings.keep(target.object.get());
  snapshot.lock = findings.keep(monitor != nullptr ? monitor : blocker);
  snapshot.lock_owner =
      findings.keep(owner != nullptr && owner != &target ? owner->object.get() : synchronizer_owner(blocker));
  snapshot.status = thread_status(target.object.get()) | (is_suspended(target) ? kSuspendedFlag : 0);
  snapshot.blocked_count = target.blocked_count;
  snapshot.waited_count = target.waited_count;
  snapshot.stack = capture_stack(target, request.max_depth);
  for (const Location& location : snapshot.stack) {
    if (Object* token = location.method().holder->unit->token()) findings.keep(token);
  }
  if (request.monitors) add_monitors(target, monitor, findings, snapshot);
  for (Object* synchronizer : owned[target.object.get()]) snapshot.synchronizers.push_back(findings.keep(synchronizer));
  return snapshot;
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
  findings.gather([&] {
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
  findings.gather([&] {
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
