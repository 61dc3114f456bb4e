#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "threading/internal/safepoint_recorder.hpp"
#include "threading/internal/worker_state.hpp"
#include "threading/safepoint.hpp"
#include "threading/safepoint_record.hpp"

namespace heddle::threading {

/// Stops and resumes the world.
///
/// A worker marks itself active and then reads `epoch_`. A requester makes `epoch_` odd and then reads each worker's
/// status. All four are sequentially consistent, so either the worker sees the request and stops, or the requester
/// sees the worker and waits for it.
class World {
 public:
  explicit World(Core& core) : core_(core) {}

  /// Marks `worker` active, after any safepoint in progress.
  void activate(WorkerState& worker) {
    worker.cpu_clock.store(own_cpu_clock(), std::memory_order_relaxed);
    worker.status.store(WorkerState::kActive);
    honour_request(worker);
  }

  /// Stops an active worker for as long as a safepoint lasts.
  void honour_request(WorkerState& worker) {
    if (is_request(epoch_.load())) [[unlikely]] {
      stand_still(worker);
    }
  }

  void stop(Fiber& self, Cause cause, FunctionRef operation);

  /// Makes an empty safepoint, from a worker that is idle or between fibers.
  void stop_briefly(WorkerState& worker);

  /// Takes part in the work that `run_with_helpers` offers, if it still does. For a worker that runs no fiber.
  void help();

  // These three are for the operation of a safepoint.
  void run_with_helpers(unsigned helpers, FunctionRef lead, FunctionRef help);
  void end_phase(std::string_view name);
  [[nodiscard]] std::span<const Phase> phases() const { return record_->phases; }

  [[nodiscard]] SafepointStatistics statistics() const { return recorder_.statistics(); }

 private:
  /// A worker that has been asked to stop.
  struct Awaited {
    WorkerState* worker;
    /// When the requester saw that it had.
    int64_t seen_ns = 0;
    /// Its CPU time when it was found to be late. Both are 0 if it was not.
    int64_t late_ns = 0;
    int64_t late_cpu_ns = 0;
  };

  static bool is_request(uint32_t epoch) { return epoch % 2 != 0; }

  void stand_still(WorkerState& worker);
  void await_resumption(uint32_t epoch);
  void run_safepoint(WorkerState& worker, Fiber* self, Cause cause, FunctionRef operation);
  int64_t take_turn(WorkerState& requester);
  void await_workers(const WorkerState& requester);
  [[nodiscard]] Arrival arrival_of(const Awaited& awaited) const;
  void note_arrivals(Fiber* self);
  void resume();

  Core& core_;
  std::atomic<uint32_t> epoch_{0};
  /// How many more workers may call `job_`.
  std::atomic<unsigned> seats_{0};
  const FunctionRef* job_ = nullptr;
  /// Workers inside `stand_still`, those of them that sleep, and workers that may be inside `job_`.
  alignas(kCacheLine) std::atomic<uint32_t> stopped_{0};
  std::atomic<uint32_t> sleeping_{0};
  std::atomic<unsigned> helping_{0};

  /// These belong to the current requester.
  alignas(kCacheLine) std::vector<Awaited> awaited_;
  SafepointRecord* record_ = nullptr;
  uint64_t count_ = 0;
  int64_t phase_start_ns_ = 0;
  SafepointRecorder recorder_;
};

}  // namespace heddle::threading
