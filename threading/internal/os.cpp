#include "threading/internal/os.hpp"

#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace heddle::threading {
namespace {

constexpr size_t kSignalStackSize = size_t{256} << 10;

timespec to_timespec(int64_t ns) { return {ns / kSecond, ns % kSecond}; }

}  // namespace

void fatal(const char* message) {
  std::fprintf(stderr, "heddle: %s\n", message);
  std::abort();
}

void spin_for(int64_t duration_ns) {
  const Deadline end = Deadline::after(duration_ns);
  while (!end.expired()) cpu_relax();
}

void futex_wait(std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline) {
  const SavedErrno saved;
  const timespec until = to_timespec(std::max<int64_t>(deadline.ns(), 0));
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline.is_never() ? nullptr : &until, nullptr,
          FUTEX_BITSET_MATCH_ANY);
}

void futex_wake_all(std::atomic<uint32_t>& word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX); }

clockid_t own_cpu_clock() {
  clockid_t clock = 0;
  pthread_getcpuclockid(pthread_self(), &clock);
  return clock;
}

int64_t cpu_time_ns(clockid_t clock) {
  const SavedErrno saved;
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

void Backoff::pause() {
  constexpr unsigned kSpins = 256;
  constexpr unsigned kYields = 256;
  if (++rounds_ <= kSpins) {
    cpu_relax();
  } else if (rounds_ <= kSpins + kYields) {
    sched_yield();
  } else {
    const SavedErrno saved;
    const timespec nap = to_timespec(kMicrosecond);
    nanosleep(&nap, nullptr);
  }
}

SavedErrno::SavedErrno() : value_(errno) {}

SavedErrno::~SavedErrno() { errno = value_; }

void Doorbell::ring() {
  const uint32_t previous = state_.exchange(kRung);
  if (previous == kOnFutex) futex_wake_all(state_);
  if (previous == kOnDescriptor) eventfd_write(event_fd_.load(std::memory_order_relaxed), 1);
}

bool Doorbell::begin_wait(uint32_t how) {
  uint32_t expected = kQuiet;
  return state_.compare_exchange_strong(expected, how);
}

void Doorbell::wait(Deadline deadline) {
  if (begin_wait(kOnFutex)) futex_wait(state_, kOnFutex, deadline);
  state_.exchange(kQuiet);
}

void Doorbell::wait_for_readable(int fd, int event_fd, Deadline deadline) {
  event_fd_.store(event_fd, std::memory_order_relaxed);
  if (begin_wait(kOnDescriptor)) {
    std::array<pollfd, 2> watched{{{event_fd, POLLIN, 0}, {fd, POLLIN, 0}}};
    const timespec timeout = to_timespec(std::max<int64_t>(deadline.ns() - now_ns(), 0));
    ppoll(watched.data(), watched.size(), deadline.is_never() ? nullptr : &timeout, nullptr);
    eventfd_t rings = 0;
    if (watched[0].revents != 0) eventfd_read(event_fd, &rings);
  }
  state_.exchange(kQuiet);
}

SignalStack::SignalStack() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  void* memory = mmap(nullptr, kSignalStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  memory_ = memory;
  stack = {memory_, 0, kSignalStackSize};
  sigaltstack(&stack, nullptr);
}

SignalStack::~SignalStack() {
  if (memory_ == nullptr) return;
  const stack_t none{nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
  munmap(memory_, kSignalStackSize);
}

const std::byte* os_stack_bottom() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) fatal("cannot find the stack of an attached thread");
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return static_cast<const std::byte*>(bottom);
}

void request_prompt_wakeups() {
  prctl(PR_SET_TIMERSLACK, kMicrosecond);

  // The layout of sched_setattr(2), which glibc does not declare. Since Linux 6.12 `runtime` is the slice of a normal
  // thread, and one with a short slice preempts on waking. Older kernels ignore it.
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
  } attributes{};
  constexpr uint64_t kResetOnFork = 1;
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  if (attributes.policy != SCHED_OTHER || attributes.nice < 0) return;
  attributes.flags = kResetOnFork;
  attributes.runtime = 100 * kMicrosecond;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace heddle::threading
