#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "threading/internal/worker_state.hpp"
#include "threading/safepoint.hpp"
#include "threading/spin_lock.hpp"
#include "threading/statistics.hpp"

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

  [[nodiscard]] SafepointStatistics statistics() const;

 private:
  struct Record {
    Cause cause;
    int64_t requested_ns = 0;
    int64_t time_to_safepoint_ns = 0;
    std::optional<Site> site;
  };

  static bool is_request(uint32_t epoch) { return epoch % 2 != 0; }

  void stand_still(WorkerState& worker);
  void await_resumption(uint32_t epoch);
  int64_t take_turn(WorkerState& requester);
  Fiber* await_workers(const WorkerState& requester);
  [[nodiscard]] bool among_slowest(int64_t time_to_safepoint_ns) const;
  void resume(Fiber& self, Record& record);

  Core& core_;
  std::atomic<uint32_t> epoch_{0};
  /// Workers inside `stand_still`, and those of them that sleep.
  alignas(kCacheLine) std::atomic<uint32_t> stopped_{0};
  std::atomic<uint32_t> sleeping_{0};

  /// The current requester's list of workers that have not stopped.
  alignas(kCacheLine) std::vector<WorkerState*> pending_;
  mutable SpinLock statistics_lock_;
  SafepointStatistics statistics_;
};

}  // namespace heddle::threading
