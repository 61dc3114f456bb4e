#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "threading/internal/carrier.hpp"
#include "threading/internal/tbb_threads.hpp"

namespace heddle::threading {

/// Owns the carriers and moves workers between them. Nothing here is on the path of an ordinary hand-off.
class CarrierPool {
 public:
  explicit CarrierPool(Core& core) : core_(core) {}

  /// Gives `worker`, which no carrier has, to a spare or new one.
  void hand_back(WorkerState& worker);

  /// A carrier of `worker` for the calling thread to `run`.
  Carrier& adopt_caller(WorkerState& worker);

  Carrier& create_attached(Fiber& fiber);

  /// Starts a thread that waits for `fiber` to be routed to it. Throws `std::system_error`.
  Carrier& start_dedicated(Fiber& fiber);

  /// For the ticker: finds threads for new pooled carriers.
  void launch_pending();

  /// Sends `fiber`, which `from` picked but may not run, to a carrier that may. Returns whether `from`'s worker went
  /// with it, in which case `from` must `await_assignment`.
  bool route(Carrier& from, Fiber& fiber);

  /// For the ticker: takes `worker` from the native call that its `status` shows, unless that call has returned.
  bool retake(WorkerState& worker, uintptr_t status);

  /// Offers a carrier that has lost its worker for another.
  void enlist(Carrier& carrier);

  /// Blocks until `carrier` is given a worker. Returns false once the scheduler is stopping.
  bool await_assignment(Carrier& carrier);

  /// The last call of a carrier's thread, which may destroy the carrier.
  void leave(Carrier& carrier);

  /// The two below follow the setting of `Core::stopping`. `join` also follows the end of the ticker.
  void wake_all();
  void join();

 private:
  Carrier& create(Carrier::Kind kind, Fiber* bound);
  Carrier& spare();
  void assign(Carrier& carrier, WorkerState& worker, Fiber* first_fiber);
  void mark_waiting(Carrier& carrier);

  Core& core_;
  std::mutex mutex_;
  std::condition_variable all_left_;
  std::unordered_map<Carrier*, std::unique_ptr<Carrier>> carriers_;
  /// Waiting carriers that may run any fiber.
  std::vector<Carrier*> spares_;
  std::vector<Carrier*> unlaunched_;
  size_t stopped_ = 0;
  TbbThreads tbb_threads_;
};

}  // namespace heddle::threading
