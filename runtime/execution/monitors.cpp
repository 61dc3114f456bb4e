#include "runtime/execution/monitors.hpp"

#include <algorithm>

#include "runtime/classes/names.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/execution/monitor_table.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/vm_state.hpp"
#include "threading/events.hpp"
#include "threading/random.hpp"
#include "threading/scheduler.hpp"
#include "threading/spin_wait.hpp"
#include "threading/statistics.hpp"

namespace heddle::runtime {
namespace {

ObjectMonitor* monitor_in(uint32_t word) {
  return (word & kInflated) != 0 ? expand<ObjectMonitor>(word - kInflated) : nullptr;
}

uint32_t lock_word(Object* object) { return std::atomic_ref(object->lock_word).load(std::memory_order_acquire); }

/// Returns null if the object is not locked, or its lock changed meanwhile.
ObjectMonitor* try_monitor_of(Thread& thread, Object* object) {
  const uint32_t word = lock_word(object);
  return word == 0 || (word & kInflated) != 0 ? monitor_in(word) : try_inflate(thread, object, word);
}

void release(Thread& thread, Object* object) {
  uint32_t word = compress(&thread);
  if (lock_word(object) == word && std::atomic_ref(object->lock_word).compare_exchange_strong(word, 0)) return;
  monitor_in(lock_word(object))->exit(thread);
}

void drop_record(Thread& thread, LockRecord* record) {
  if (!record->is_recursive) {
    // Only JNI can leave a later entry behind, and that one then stands for the lock.
    LockRecord* heir = std::find_if(record + 1, thread.locks.end(),
                                    [&](const LockRecord& later) { return later.object == record->object; });
    if (heir != thread.locks.end()) {
      heir->is_recursive = false;
    } else {
      if (watcher != nullptr) watcher->leaving(thread, record->object.get());
      release(thread, record->object.get());
    }
  }
  thread.locks.erase(record);
}

/// Monitors come and go with collections, so `--stats` tells them apart by their object's class and by the place.
[[gnu::noinline]] void enter_and_record(Thread& thread, ObjectMonitor& monitor) {
  const int64_t begin_ns = threading::now_ns();
  monitor.enter(thread);
  const int64_t blocked_ns = threading::now_ns() - begin_ns;
  const Class& type = class_of(monitor.object.get());
  uint64_t key = reinterpret_cast<uintptr_t>(&type);
  for (const Location& top : capture_stack(thread, 1)) {
    key ^= threading::Random(uint64_t{top.method_word} << 32 | top.bci).next();
  }
  threading::record_contention(thread, key, blocked_ns, [&](threading::Contention& contention) {
    contention.monitor = external_name(type);
    contention.site = static_cast<const threading::Fiber&>(thread).site();
  });
}

void require_owner(Thread& thread, Object* object) {
  if (!holds_lock(thread, object)) {
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
  }
}

[[gnu::always_inline]] inline void enter(Thread& thread, Object* object, uint32_t frame) {
  ObjectMonitor* monitor = nullptr;
  while (monitor == nullptr) {
    if (try_enter_thin(thread, object, frame)) return;
    monitor = try_monitor_of(thread, object);
  }
  // The record comes first, as the root for the wait.
  const bool recursive = monitor->owner() == &thread;
  thread.locks.push_back({Ref(object), frame, recursive});
  if (recursive) return;
  if (monitor->try_enter(thread)) {
    // Compiled code comes here when it has found the monitor taken.
    if (frame == LockRecord::kCompiledFrame) threading::note_contention(thread);
    return;
  }
  thread.blocked_count++;
  vm.scheduler->config().statistics ? enter_and_record(thread, *monitor) : monitor->enter(thread);
}

[[gnu::noinline]] void enter_watched(Thread& thread, Object* object, uint32_t frame) {
  const Local root(thread, object);
  thread.compiled.is_about_to_lock = frame == LockRecord::kCompiledFrame;
  watcher->entering(thread, root);
  thread.compiled.is_about_to_lock = false;
  enter(thread, root.get(), frame);
  watcher->entered(thread, root.get());
}

threading::WaitResult wait_watched(Thread& thread, Handle object, ObjectMonitor& monitor,
                                   threading::Deadline deadline) {
  watcher->leaving(thread, object.get());
  if (watcher->wakes_spuriously(thread)) deadline = threading::Deadline::at(0);
  const threading::WaitResult result = monitor.wait(thread, deadline, true);
  watcher->entered(thread, object.get());
  return result;
}

}  // namespace

void enter_monitor(Thread& thread, Object* object, uint32_t frame) {
  watcher != nullptr ? enter_watched(thread, object, frame) : enter(thread, object, frame);
}

bool exit_monitor(Thread& thread, Object* object, uint32_t frame) {
  for (LockRecord* record = thread.locks.end(); record != thread.locks.begin();) {
    if ((--record)->object != Ref(object) || record->frame != frame) continue;
    drop_record(thread, record);
    return true;
  }
  return false;
}

bool exit_compiled_monitor(Thread& thread, Object* object) {
  for (auto record = thread.locks.rbegin(); object == nullptr; ++record) {
    if (record->frame == LockRecord::kCompiledFrame) object = record->object.get();
  }
  return exit_monitor(thread, object, LockRecord::kCompiledFrame);
}

bool exit_frame_monitors(Thread& thread) {
  const uint32_t frame = thread.frame_offset();
  size_t left = 0;
  for (LockRecord* record = thread.locks.end(); record != thread.locks.begin();) {
    if ((--record)->frame == LockRecord::kNoFrame) continue;
    if (record->frame != frame) break;
    drop_record(thread, record);
    left++;
  }
  return left == (thread.frame->method().is_synchronized() ? 1 : 0);
}

Thread* lock_owner(Object* object) {
  const uint32_t word = lock_word(object);
  const ObjectMonitor* monitor = monitor_in(word);
  return monitor != nullptr ? static_cast<Thread*>(monitor->owner()) : expand<Thread>(word);
}

bool holds_lock(const Thread& thread, Object* object) { return lock_owner(object) == &thread; }

Object* awaited_object(const Thread& thread) {
  const threading::WaitRecord wait = thread.wait();
  if (wait.reason != threading::WaitReason::Monitor && wait.reason != threading::WaitReason::Notification) {
    return nullptr;
  }
  for (const LockRecord& record : thread.locks) {
    if (monitor_in(lock_word(record.object.get())) == wait.monitor) return record.object.get();
  }
  return nullptr;
}

threading::WaitResult wait_on(Thread& thread, Handle object, threading::Deadline deadline) {
  require_owner(thread, object.get());
  if (thread.interrupted()) return threading::WaitResult::Interrupted;
  ObjectMonitor* monitor = nullptr;
  while (monitor == nullptr) monitor = try_monitor_of(thread, object.get());
  thread.waited_count++;
  return watcher != nullptr ? wait_watched(thread, object, *monitor, deadline) : monitor->wait(thread, deadline, true);
}

void notify(Thread& thread, Object* object, bool all) {
  require_owner(thread, object);
  ObjectMonitor* monitor = monitor_in(lock_word(object));
  if (monitor == nullptr) return;
  all ? monitor->notify_all(thread) : monitor->notify(thread);
}

void notify_all_of_change(Thread& thread, Handle object) {
  // Whoever takes the lock after this look sees the change.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (lock_word(object.get()) == 0) return;
  const Synchronized lock(thread, object);
  notify(thread, object.get(), true);
}

void change_and_notify_all(Thread& thread, Handle object, threading::FunctionRef change) {
  // A free lock has no waiters, and one that is held without a poll needs no record.
  if (uint32_t free = 0; std::atomic_ref(object->lock_word).compare_exchange_strong(free, compress(&thread))) {
    change();
    return release(thread, object.get());
  }
  const Synchronized lock(thread, object);
  change();
  notify(thread, object.get(), true);
}

}  // namespace heddle::runtime
