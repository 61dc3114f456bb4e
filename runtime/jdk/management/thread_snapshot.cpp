#include "runtime/jdk/management/thread_snapshot.hpp"

#include "runtime/classes/unit.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/execution/wait_graph.hpp"

namespace heddle::runtime {
namespace {

/// In a ThreadInfo's state.
constexpr int32_t kSuspendedFlag = 0x00100000;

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

}  // namespace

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

}  // namespace heddle::runtime
