#include "runtime/execution/thread_list.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "gc/memory_limit.hpp"
#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/spare_threads.hpp"
#include "runtime/execution/vm_state.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

using threading::WaitReason;

// JVMTI's thread-state bits.
constexpr int32_t kAlive = 0x1;
constexpr int32_t kTerminated = 0x2;
constexpr int32_t kRunnable = 0x4;
constexpr int32_t kIndefinitely = 0x10;
constexpr int32_t kWithTimeout = 0x20;
constexpr int32_t kSleeping = 0x40;
constexpr int32_t kWaiting = 0x80;
constexpr int32_t kInObjectWait = 0x100;
constexpr int32_t kParked = 0x200;
constexpr int32_t kBlocked = 0x400;

constinit KnownField<int64_t> thread_eetop{"java/lang/Thread", "eetop"};
constinit KnownField<Object*> thread_holder{"java/lang/Thread", "holder"};
constinit KnownField<int32_t> thread_status_17{"java/lang/Thread", "threadStatus"};
constinit KnownField<int32_t> holder_status{"java/lang/Thread$FieldHolder", "threadStatus"};

/// The field says only whether a thread is new, alive or ended. The rest of its state is in its fiber's wait record.
KnownField<int32_t>& status_field() { return jdk().has_thread_holder ? holder_status : thread_status_17; }

/// The OS would kill the process rather than refuse it a page, so memory is checked whenever this many more are alive.
constexpr size_t kThreadsPerMemoryCheck = 4096;
/// Workers beyond this many share lists.
constexpr size_t kWorkerLists = 32;

/// Platform threads are on the first list. Virtual ones are many, need no order and are all daemons, so each goes on
/// a list of the worker that started it, and workers share nothing when they start and end them.
struct alignas(threading::kCacheLine) ThreadList {
  threading::SpinLock lock;
  Thread* oldest = nullptr;
  Thread* youngest = nullptr;
  /// Those that only a collection may free, chained through `next`.
  Thread* retired = nullptr;
  size_t size = 0;
  /// Memory is checked when `size` passes this.
  size_t allowance = kThreadsPerMemoryCheck;

  // The rest is used in the first list alone.
  size_t non_daemons = 0;
  /// Waits for `non_daemons` to fall.
  Thread* last_waiter = nullptr;
  ThreadCounts counts;

  /// Returns whether it is time to check memory.
  bool add(Thread& thread) {
    const std::lock_guard guard(lock);
    thread.previous = std::exchange(youngest, &thread);
    (thread.previous != nullptr ? thread.previous->next : oldest) = &thread;
    non_daemons += thread.is_daemon ? 0 : 1;
    return ++size > allowance;
  }

  void allow_more() {
    const std::lock_guard guard(lock);
    allowance = size + kThreadsPerMemoryCheck;
  }

  /// Returns a thread to wake, or null.
  Thread* remove(Thread& thread, bool is_reusable) {
    const std::lock_guard guard(lock);
    (thread.previous != nullptr ? thread.previous->next : oldest) = thread.next;
    (thread.next != nullptr ? thread.next->previous : youngest) = thread.previous;
    if (!is_reusable) thread.next = std::exchange(retired, &thread);
    --size;
    return !thread.is_daemon && --non_daemons <= 1 ? last_waiter : nullptr;
  }
};

constinit std::array<ThreadList, 1 + kWorkerLists> lists;
constinit ThreadList& threads = lists.front();

void count_start(const Thread& thread) {
  if (!is_platform_thread(thread)) return;
  const std::lock_guard guard(threads.lock);
  threads.counts.started++;
  threads.counts.peak = std::max(threads.counts.peak, ++threads.counts.live);
}

void count_end(const Thread& thread) {
  if (!is_platform_thread(thread)) return;
  const std::lock_guard guard(threads.lock);
  threads.counts.live--;
}

}  // namespace

void make_virtual(Thread& parent, Thread& thread) { thread.list = 1 + parent.worker().index() % kWorkerLists; }

void start_thread(Thread& thread, size_t stack_size) {
  ThreadList& list = lists[thread.list];
  const bool must_check = list.add(thread);
  try {
    if (must_check) {
      if (gc::is_memory_nearly_used_up()) throw std::bad_alloc();
      list.allow_more();
    }
    // A small stack would save nothing, since the pooled ones are shared.
    vm.scheduler->spawn(thread, stack_size > vm.scheduler->config().stack_size ? stack_size : 0);
  } catch (const std::bad_alloc&) {
    list.remove(thread, false);
    throw;
  }
}

void attach_thread(Thread& thread) {
  vm.scheduler->attach(thread);
  thread.begin_frames();
  threads.add(thread);
}

void retire_thread(Thread& thread) {
  const bool is_reusable = thread.jni == nullptr;
  if (Thread* waiter = lists[thread.list].remove(thread, is_reusable)) threading::unpark(thread, *waiter);
  if (is_reusable) discard_thread(thread);
}

void free_retired_threads() {
  free_spare_threads();
  for (ThreadList& list : lists) {
    while (list.retired != nullptr) delete std::exchange(list.retired, list.retired->next);
  }
}

void for_each_thread(const std::function<void(Thread&)>& visit) {
  for (ThreadList& list : lists) {
    const std::lock_guard guard(list.lock);
    for (Thread* thread = list.oldest; thread != nullptr; thread = thread->next) visit(*thread);
  }
}

Thread* thread_of(Object* thread_object) { return reinterpret_cast<Thread*>(thread_eetop.get(thread_object)); }

void bind_thread_object(Thread& thread, Object* thread_object) {
  if (!std::exchange(thread.object, Ref(thread_object))) count_start(thread);
  thread_eetop.set(thread_object, reinterpret_cast<int64_t>(&thread));
  if (Object* fields = thread_fields(thread_object)) status_field().set(fields, kAlive | kRunnable);
}

void unbind_unstarted_thread_object(Object* thread_object) {
  count_end(*thread_of(thread_object));
  thread_eetop.set(thread_object, 0);
  status_field().set(thread_fields(thread_object), 0);
}

void unbind_thread_object(Thread& thread) {
  threading::refresh_name(thread);
  const Local object(thread, thread.object.get());
  change_and_notify_all(thread, object, [&] {
    count_end(thread);
    status_field().set(thread_fields(object.get()), kTerminated);
    thread_eetop.set(object, 0);
  });
  thread.object = Ref();
}

bool is_platform_thread(const Thread& thread) { return thread.object && thread.list == 0; }

ThreadCounts thread_counts() {
  const std::lock_guard guard(threads.lock);
  return threads.counts;
}

void reset_peak_thread_count() {
  const std::lock_guard guard(threads.lock);
  threads.counts.peak = threads.counts.live;
}

Object* thread_fields(Object* thread_object) {
  return jdk().has_thread_holder ? thread_holder.get(thread_object) : thread_object;
}

int32_t thread_status(Object* thread_object) {
  const Thread* thread = thread_of(thread_object);
  const threading::WaitRecord wait = thread != nullptr ? thread->wait() : threading::WaitRecord();
  const int32_t status = status_field().get(thread_fields(thread_object));
  if ((status & kAlive) == 0) return status;
  const int32_t waiting = kAlive | kWaiting | (wait.timed ? kWithTimeout : kIndefinitely);
  switch (wait.reason) {
    case WaitReason::Monitor: return kAlive | kBlocked;
    case WaitReason::Notification: return waiting | kInObjectWait;
    case WaitReason::Park: return waiting | kParked;
    case WaitReason::Sleep: return waiting | kSleeping;
    default: return status;
  }
}

void await_other_threads(Thread& thread) {
  threading::wait_until(thread, WaitReason::Service, threading::Deadline::never(), [&] {
    const std::lock_guard guard(threads.lock);
    const bool alone = threads.non_daemons == (thread.is_daemon ? 0 : 1);
    threads.last_waiter = alone ? nullptr : &thread;
    return alone;
  });
}

}  // namespace heddle::runtime
