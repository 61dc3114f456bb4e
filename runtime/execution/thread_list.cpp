#include "runtime/execution/thread_list.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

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

/// Oldest first. Not synchronised.
struct ThreadList {
  LowPointer<Thread> oldest;
  LowPointer<Thread> youngest;
  /// Those that only a collection may free, chained through `next`.
  Thread* retired = nullptr;
  size_t size = 0;
  /// Memory is checked when `size` passes this.
  size_t allowance = kThreadsPerMemoryCheck;

  /// Returns whether it is time to check memory.
  bool add(Thread& thread) {
    thread.previous = std::exchange(youngest, &thread);
    (thread.previous != nullptr ? thread.previous->next : oldest) = &thread;
    return ++size > allowance;
  }

  void allow_more() { allowance = size + kThreadsPerMemoryCheck; }

  void remove(Thread& thread, bool is_reusable) {
    (thread.previous != nullptr ? thread.previous->next : oldest) = thread.next;
    (thread.next != nullptr ? thread.next->previous : youngest) = thread.previous;
    if (!is_reusable) thread.next = std::exchange(retired, &thread);
    --size;
  }

  void for_each(const std::function<void(Thread&)>& visit) const {
    for (Thread* thread = oldest; thread != nullptr; thread = thread->next) visit(*thread);
  }

  void free_retired() {
    while (retired != nullptr) delete std::exchange(retired, retired->next);
  }
};

/// Platform threads and the VM's own.
struct alignas(threading::kCacheLine) SharedList {
  threading::SpinLock lock;
  ThreadList list;
  size_t non_daemons = 0;
  /// Waits for `non_daemons` to fall.
  Thread* last_waiter = nullptr;
  ThreadCounts counts;

  bool add(Thread& thread) {
    const std::lock_guard guard(lock);
    non_daemons += thread.is_daemon ? 0 : 1;
    return list.add(thread);
  }

  void allow_more() {
    const std::lock_guard guard(lock);
    list.allow_more();
  }

  /// Returns a thread to wake, or null.
  Thread* remove(Thread& thread, bool is_reusable) {
    const std::lock_guard guard(lock);
    list.remove(thread, is_reusable);
    return !thread.is_daemon && --non_daemons <= 1 ? last_waiter : nullptr;
  }
};

constinit SharedList threads;

bool is_reusable(const Thread& ended) { return ended.jni == nullptr; }

/// Virtual threads are many, need no order and are all daemons, so each stays on a list of the worker that started it.
/// Only that worker or a safepoint changes the list, which therefore needs no lock.
class alignas(threading::kCacheLine) WorkerList : public ThreadList {
 public:
  void retire(Thread& ended) {
    remove(ended, is_reusable(ended));
    if (is_reusable(ended)) discard_thread(ended, ended.list - 1);
  }

  /// For any other worker.
  void send_back(Thread& ended) {
    const std::lock_guard guard(lock_);
    sent_back_.push_back(&ended);
    if (sent_back_.size() == kBatch) has_batch_.store(true, std::memory_order_relaxed);
  }

  [[nodiscard]] bool has_batch() const { return has_batch_.load(std::memory_order_relaxed); }

  void retire_sent_back() {
    const std::lock_guard guard(lock_);
    for (Thread* ended : sent_back_) retire(*ended);
    std::vector<Thread*>().swap(sent_back_);
    has_batch_.store(false, std::memory_order_relaxed);
  }

 private:
  static constexpr size_t kBatch = 32;

  std::atomic<bool> has_batch_ = false;
  alignas(threading::kCacheLine) threading::SpinLock lock_;
  std::vector<Thread*> sent_back_;
};

/// Never destroyed: fibers run while the process exits.
std::vector<WorkerList>& worker_lists() {
  static auto& lists = *new std::vector<WorkerList>(vm.scheduler->config().workers);
  return lists;
}

template <typename List>
void start_on(List& list, Thread& thread, size_t stack_size) {
  const bool must_check = list.add(thread);
  try {
    if (must_check) {
      if (gc::is_memory_nearly_used_up()) throw std::bad_alloc();
      list.allow_more();
    }
    // A small stack would save nothing, since the pooled ones are shared.
    vm.scheduler->spawn(thread, stack_size != 0 && stack_size > vm.scheduler->config().stack_size ? stack_size : 0);
  } catch (const std::bad_alloc&) {
    list.remove(thread, false);
    throw;
  }
}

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

void make_virtual(Thread& parent, Thread& thread) { thread.list = 1 + parent.worker().index(); }

void start_thread(Thread& thread, size_t stack_size) {
  if (thread.list == 0) return start_on(threads, thread, stack_size);
  WorkerList& list = worker_lists()[thread.list - 1];
  if (list.has_batch()) list.retire_sent_back();
  start_on(list, thread, stack_size);
}

void attach_thread(Thread& thread) {
  vm.scheduler->attach(thread);
  thread.begin_frames();
  threads.add(thread);
}

void retire_thread(Thread& thread) {
  const unsigned worker = thread.worker().index();
  if (thread.list != 0) {
    WorkerList& list = worker_lists()[thread.list - 1];
    return thread.list == 1 + worker ? list.retire(thread) : list.send_back(thread);
  }
  if (Thread* waiter = threads.remove(thread, is_reusable(thread))) threading::unpark(thread, *waiter);
  if (is_reusable(thread)) discard_thread(thread, worker);
}

void free_retired_threads() {
  threads.list.free_retired();
  for (WorkerList& list : worker_lists()) {
    list.retire_sent_back();
    list.free_retired();
  }
  free_spare_threads();
}

void for_each_thread(const std::function<void(Thread&)>& visit) {
  {
    const std::lock_guard guard(threads.lock);
    threads.list.for_each(visit);
  }
  for (WorkerList& list : worker_lists()) {
    list.retire_sent_back();
    list.for_each(visit);
  }
}

void for_each_platform_thread(const std::function<void(Thread&)>& visit) {
  const std::lock_guard guard(threads.lock);
  threads.list.for_each([&](Thread& thread) {
    if (thread.object) visit(thread);
  });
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
  const auto terminate = [&] {
    count_end(thread);
    status_field().set(thread_fields(object.get()), kTerminated);
    thread_eetop.set(object, 0);
  };
  if (thread.list == 0) {
    change_and_notify_all(thread, object, terminate);
  } else {
    // As in HotSpot, holding a virtual thread's monitor does not keep it alive.
    terminate();
    notify_all_of_change(thread, object);
  }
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
