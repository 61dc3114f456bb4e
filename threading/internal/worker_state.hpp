#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "threading/fiber.hpp"
#include "threading/internal/os.hpp"
#include "threading/internal/payoff.hpp"
#include "threading/internal/stack_pool.hpp"
#include "threading/internal/timer_heap.hpp"
#include "threading/policy.hpp"
#include "threading/worker.hpp"

namespace heddle::threading {

struct Core;
class Recorder;

/// What other threads ask of a worker, as bits.
enum Request : uint32_t {
  kEndSlice = 1,
  kFireTimers = 2,
  kPollIo = 4,
  kReadInbox = 8,
  kStop = 16,
  kHelp = 32,
  kStopWorld = 64,
  kDisplace = 128,
};

/// Returns true if `fiber` was parked, in which case the caller must make it ready, and otherwise leaves it the permit.
inline bool give_permit(Fiber& fiber) {
  std::atomic<ParkState>& state = fiber.control().park_state;
  ParkState seen = state.load(std::memory_order_relaxed);
  while (!state.compare_exchange_weak(seen, seen == ParkState::Parked ? ParkState::Awake : ParkState::Permit)) {
  }
  return seen == ParkState::Parked;
}

/// The library's side of a worker. Methods are for the carrier that has the worker, unless they say otherwise.
class WorkerState : public Worker {
 public:
  /// Values of `status`. Any other is the address of a carrier whose fiber is in native code.
  static constexpr uintptr_t kSafe = 0;
  static constexpr uintptr_t kActive = 1;

  WorkerState(Core& core, unsigned index);

  /// Hands `fiber` to the policy, and sees that some idle worker is watching for it.
  void make_ready(Fiber& fiber, Readiness why);

  void wake(Fiber& fiber, Readiness why) {
    if (!give_permit(fiber)) return;
    if (recorder != nullptr) [[unlikely]] {
      report_wake(fiber, why);
    }
    make_ready(fiber, why);
  }

  /// Any thread: makes `fiber` ready here.
  void post(Fiber& fiber);

  /// Any thread: has the worker call `serve_requests` soon, whether it is running a fiber or asleep.
  void request(uint32_t requests) {
    requests_.fetch_or(requests);
    request_poll();
    doorbell.ring();
  }

  [[nodiscard]] bool has_requests(uint32_t mask = ~0U) const { return (requests_.load() & mask) != 0; }

  /// Returns why the fiber that was running should give way, if it should.
  std::optional<Readiness> serve_requests();

  /// Whether fibers have come and gone many times within this slice.
  [[nodiscard]] bool is_slice_quick() const { return runs.load(std::memory_order_relaxed) - runs_before_slice >= 32; }

  /// Whether a fiber that yields is likely to be back soon.
  [[nodiscard]] bool is_quick() const { return had_quick_slice || is_slice_quick(); }

  void fire_timers(int64_t now);

  /// Any thread.
  void request_poll() { poll_limit_.store(0, std::memory_order_relaxed); }

  /// Loads the poll word for `fiber`. With no fence here, the store can bury a `request_poll` of the same instant.
  /// Requesters make up for that: a safepoint repeats its request while it waits, and so does the ticker on each tick.
  void reset_poll(const Fiber& fiber) {
    poll_limit_.store(reinterpret_cast<uintptr_t>(fiber.host_frames_limit()), std::memory_order_relaxed);
    if (has_requests() || fiber.is_summoned()) request_poll();
  }

  /// These two bracket each run. `end_run` comes before anything that could make the fiber ready.
  void begin_run(Fiber& fiber) {
    if (runs_are_watched_) [[unlikely]] {
      report_start(fiber);
    }
  }

  void end_run(Fiber& fiber, Stop why) {
    if (runs_are_watched_) [[unlikely]] {
      report_stop(fiber, why);
    }
  }

  /// Lists `fiber` for `visit_fibers_that_ran`. The worker must be active.
  void note_run(Fiber& fiber) {
    if (fiber.control().has_run) return;
    fiber.control().has_run = true;
    fibers_that_ran.push_back(&fiber);
  }

  Core& core;
  Policy& policy;
  const Policy::Interests interests;
  /// Null unless statistics or a timeline are wanted.
  Recorder* const recorder;

  /// An active worker may be running a fiber or moving stacks, so a safepoint waits for it.
  std::atomic<uintptr_t> status{kSafe};
  /// The fiber to blame if this worker is last to stop.
  std::atomic<Fiber*> current{nullptr};
  /// When it last stopped for a safepoint and, if the requester had found it late, the time on its `cpu_clock` then.
  std::atomic<int64_t> stopped_ns{0};
  std::atomic<int64_t> stopped_cpu_ns{0};
  std::atomic<bool> is_late{false};
  std::atomic<clockid_t> cpu_clock{0};
  /// Counters that let other threads see progress.
  std::atomic<uint32_t> native_calls{0};
  std::atomic<uint32_t> fibers_readied{0};
  std::atomic<uint32_t> runs{0};
  bool ran_foreground = false;
  Payoff payoff;
  int64_t stole_at_ns = 0;
  /// The sum of the others' `fibers_readied` when it last looked, while idle.
  uint32_t readied_elsewhere = 0;
  uint32_t yields_before_io = 0;
  /// For `spin_wait`: `runs` at the end of the last slice, whether that slice had many, and the turns in this run.
  uint32_t runs_before_slice = 0;
  bool had_quick_slice = false;
  uint32_t spins = 0;
  /// When one of its fibers last won a monitor by spinning.
  int64_t spun_at_ns = 0;
  StackCache stack_cache;
  std::vector<Fiber*> fibers_that_ran;

  alignas(kCacheLine) TimerHeap timers;
  std::atomic<bool> idle{false};
  Doorbell doorbell;

 private:
  void report_start(Fiber& fiber);
  void report_stop(Fiber& fiber, Stop why);
  void report_wake(Fiber& fiber, Readiness why);

  std::atomic<uint32_t> requests_{0};
  /// Posted fibers, newest first.
  std::atomic<Fiber*> inbox_{nullptr};
  const bool runs_are_watched_;
  int64_t run_start_ns_ = 0;
};

inline WorkerState& worker_of(Fiber& fiber) { return static_cast<WorkerState&>(fiber.worker()); }

}  // namespace heddle::threading
