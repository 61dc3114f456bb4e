// What HotSpotDiagnosticMXBean.dumpThreads asks about each thread, platform or virtual, on JDK 25.

#include <optional>

#include "runtime/execution/monitors.hpp"
#include "runtime/jdk/management/natives.hpp"
#include "runtime/jdk/management/thread_snapshot.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kSnapshot = "jdk/internal/vm/ThreadSnapshot";
constexpr std::string_view kLock = "jdk/internal/vm/ThreadSnapshot$ThreadLock";
constinit KnownClass snapshot_class{kSnapshot};
constinit KnownField<Object*> snapshot_name{kSnapshot, "name"};
constinit KnownField<int32_t> snapshot_status{kSnapshot, "threadStatus"};
constinit KnownField<Object*> snapshot_stack{kSnapshot, "stackTrace"};
constinit KnownField<Object*> snapshot_locks{kSnapshot, "locks"};
constinit KnownField<Object*> snapshot_blocker{kSnapshot, "blockerObject"};
constinit KnownField<int32_t> snapshot_blocker_type{kSnapshot, "blockerTypeOrdinal"};
constinit KnownClass lock_class{kLock};
constinit KnownField<int32_t> lock_depth{kLock, "depth"};
constinit KnownField<Object*> lock_object{kLock, "obj"};
constinit KnownField<Object*> thread_name{"java/lang/Thread", "name"};
constinit KnownMethod finish_stack_trace{"java/lang/StackTraceElement", "of",
                                         "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;"};

/// In the order of the library's BlockerLockType.
enum BlockerType : int32_t { kParkBlocker, kWaitingToLock, kWaitingOn };

BlockerType blocker_type(const Thread& target) {
  if (awaited_object(target) == nullptr) return kParkBlocker;
  return target.wait().reason == threading::WaitReason::Monitor ? kWaitingToLock : kWaitingOn;
}

Array* new_locks(Thread& thread, const Snapshot& snapshot, const Findings& findings) {
  Class& type = lock_class.get(thread);
  return make_array(thread, type, snapshot.monitors.size(), [&](size_t i) {
    Object* lock = allocate_instance(thread, type);
    lock_depth.set(lock, snapshot.monitor_depths[i]);
    lock_object.set(lock, findings.at(snapshot.monitors[i]));
    return lock;
  });
}

/// Null if the thread is not alive.
Object* create(Thread& thread, Handle target_object) {
  Findings findings(thread);
  std::optional<Snapshot> snapshot;
  BlockerType type = kParkBlocker;
  findings.gather(1, [&] {
    snapshot.reset();
    const Thread* target = thread_of(target_object.get());
    if (target == nullptr) return;
    SynchronizersByOwner none;
    snapshot =
        take_snapshot(*target, {.max_depth = SIZE_MAX, .monitors = true, .synchronizers = false}, none, findings);
    type = blocker_type(*target);
  });
  if (!snapshot) return nullptr;
  const Local result(thread, allocate_instance(thread, snapshot_class.get(thread)));
  snapshot_name.set(result, thread_name.get(target_object));
  snapshot_status.set(result, snapshot->status);
  const Local stack(thread, new_stack_trace(thread, snapshot->stack));
  snapshot_stack.set(result, finish_stack_trace.call<Object*>(thread, stack));
  snapshot_locks.set(result, new_locks(thread, *snapshot, findings));
  snapshot_blocker.set(result, findings.at(snapshot->lock));
  snapshot_blocker_type.set(result, type);
  return result.get();
}

}  // namespace

void add_thread_dumper_natives() { add_natives(kSnapshot, {native<create>("create")}); }

}  // namespace heddle::runtime
