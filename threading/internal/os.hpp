#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <ctime>

#include "threading/clock.hpp"

namespace heddle::threading {

/// Reports a broken contract, or a failure that leaves no way to go on, and aborts.
[[noreturn]] void fatal(const char* message);

inline void cpu_relax() { __builtin_ia32_pause(); }

/// Burns `duration_ns` without touching shared memory.
void spin_for(int64_t duration_ns);

/// Adds to a counter that has one writer and many readers, without the cost of a locked instruction.
template <class T>
void add_unshared(std::atomic<T>& counter, std::type_identity_t<T> amount) {
  counter.store(counter.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

/// Sleeps while `word` is `expected`, at most until `deadline`. May return early.
void futex_wait(std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline);
void futex_wake_all(std::atomic<uint32_t>& word);

/// The clock of the calling OS thread's CPU time, which any thread may read. A thread that has ended reads 0.
clockid_t own_cpu_clock();
int64_t cpu_time_ns(clockid_t clock);

/// Waits for another OS thread: spins at first, then gives up the CPU in case that thread needs it.
class Backoff {
 public:
  void pause();

 private:
  unsigned rounds_ = 0;
};

/// Puts `errno` back at the end of a scope, even on another OS thread.
class SavedErrno {
 public:
  [[gnu::noinline]] SavedErrno();
  SavedErrno(const SavedErrno&) = delete;
  SavedErrno& operator=(const SavedErrno&) = delete;
  [[gnu::noinline]] ~SavedErrno();

 private:
  int value_;
};

/// What one OS thread sleeps on. A ring is remembered, and costs a system call only if the thread is asleep.
class Doorbell {
 public:
  /// Async-signal-safe.
  void ring();

  /// Returns after a ring, at `deadline`, or early.
  void wait(Deadline deadline);

  /// Like `wait`, but also returns when `fd` is readable. Rings arrive through `event_fd`, which is for one waiter.
  void wait_for_readable(int fd, int event_fd, Deadline deadline);

 private:
  enum : uint32_t { kQuiet, kRung, kOnFutex, kOnDescriptor };

  bool begin_wait(uint32_t how);

  std::atomic<uint32_t> state_{kQuiet};
  std::atomic<int> event_fd_{-1};
};

/// Gives the calling OS thread a stack for signal handlers unless it has one, so a crash on a full stack is reported.
class SignalStack {
 public:
  SignalStack();
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack();

 private:
  void* memory_ = nullptr;
};

/// The lowest usable address of the calling OS thread's own stack.
const std::byte* os_stack_bottom();

/// Asks the kernel to run the calling thread promptly when it wakes, even on a busy CPU. Best effort.
void request_prompt_wakeups();

}  // namespace heddle::threading
