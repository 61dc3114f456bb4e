#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "threading/clock.hpp"
#include "threading/internal/os.hpp"
#include "threading/internal/worker_state.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::threading {

/// The one thread that watches the clock for busy workers, so that they never read it themselves. It ends slices,
/// points out due timers, takes workers away from long native calls, and does the jobs that a fiber's stack or a signal
/// handler is no place for. It sleeps for good once all workers have been idle for a while.
class Ticker {
 public:
  explicit Ticker(Core& core);

  void start();

  /// After `Core::stopping` is set.
  void join();

  /// Sees that the ticker looks at the workers' timers no later than `deadline`.
  void cover(Deadline deadline) {
    if (advance(deadline)) doorbell_.ring();
  }

  /// `worker` is no longer idle, so it needs ticks and no longer watches its own timers.
  void worker_resumed(const WorkerState& worker);

  /// Has the ticker launch the carriers that wait for a thread.
  void ring() { doorbell_.ring(); }

  /// Wakes every fiber between `listen` and `stop_listening`. Async-signal-safe.
  void broadcast();
  void listen(Fiber& fiber);
  void stop_listening(Fiber& fiber);

 private:
  /// The native call that a worker was last seen in.
  struct Sighting {
    uint32_t call = 0;
    int64_t since_ns = 0;
  };

  bool advance(Deadline deadline);
  void run();
  void see_workers_out();
  void deliver_broadcast();
  void tick(int64_t now);
  void plan(int64_t now);
  void request_periodic_safepoint(int64_t now);
  void check_timers(WorkerState& worker, int64_t now);
  void check_native_call(WorkerState& worker, int64_t now, bool regular_tick);
  [[nodiscard]] bool is_needed(const WorkerState& worker, int64_t now) const;

  Core& core_;
  const int64_t tick_ns_;
  /// Anyone may bring it forward. The ticker puts it back, and then reads what it must cover.
  std::atomic<int64_t> wake_at_ns_{0};
  Doorbell doorbell_;

  std::atomic<bool> broadcast_pending_{false};
  SpinLock listeners_lock_;
  std::vector<Fiber*> listeners_;

  int64_t next_tick_ns_ = 0;
  int64_t next_slice_ns_ = 0;
  int64_t next_safepoint_ns_ = 0;
  size_t next_requester_ = 0;
  int64_t last_busy_ns_ = 0;
  int64_t forced_slices_until_ns_ = 0;
  std::vector<Sighting> sightings_;
  std::thread thread_;
};

}  // namespace heddle::threading
