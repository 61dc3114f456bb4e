#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "threading/config.hpp"
#include "threading/internal/account.hpp"
#include "threading/internal/contention_table.hpp"
#include "threading/internal/event_log.hpp"
#include "threading/internal/os.hpp"
#include "threading/internal/pause_log.hpp"
#include "threading/internal/thread_figures.hpp"
#include "threading/internal/throttle.hpp"

namespace heddle::threading {

/// Turns what fibers do into events and accounts, and those into statistics and timelines. A method that takes a
/// `worker` is for whoever has that worker; any thread may call the others.
///
/// Statistics need every event. A timeline alone does not, and is recorded only while the throttle is open.
class Recorder {
 public:
  explicit Recorder(const Config& config);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// `by` is the running fiber that does it, or null.
  void spawned(Fiber& fiber, Fiber* by);
  void woken(Fiber& fiber, Fiber* by) {
    if (throttle_.is_open()) record_wake(fiber, by);
  }

  void started(unsigned worker, Fiber& fiber) { throttle_.is_open() ? record_start(worker, fiber) : skip(worker); }
  void stopped(unsigned worker, Fiber& fiber, Stop why) {
    throttle_.is_open() ? record_stop(worker, fiber, why) : skip(worker);
    if (why == Stop::Finished && fiber.control().account != nullptr) close_account(fiber);
  }
  void stole(unsigned worker);
  ContentionTable& contention(unsigned worker) { return shards_[worker]->contention; }

  void tick(int64_t now) { throttle_.tick(now); }

  ThreadStatistics statistics();
  Timeline timeline();

  PauseLog pauses;

 private:
  /// One for each worker.
  struct alignas(kCacheLine) Shard {
    explicit Shard(size_t kept) : log(kept) {}

    EventLog log;
    std::atomic<uint64_t> skipped{0};
    ContentionTable contention;
    /// Guards the rest.
    SpinLock lock;
    /// The accounts that were opened here, and what is left of those that have closed.
    Account* live = nullptr;
    ThreadFigures finished;
    std::deque<std::pair<uint64_t, std::string>> finished_names;
  };

  void skip(unsigned worker) { add_unshared(shards_[worker]->skipped, 1); }
  void record_wake(Fiber& fiber, Fiber* by);
  void record_start(unsigned worker, Fiber& fiber);
  void record_stop(unsigned worker, Fiber& fiber, Stop why);
  void append(unsigned worker, const Event& event);
  [[nodiscard]] int64_t floor_ns(int64_t now) const;
  Account& open_account(unsigned shard, Fiber& fiber, int64_t now);
  void close_account(Fiber& fiber);

  const bool wants_statistics_;
  const size_t kept_per_worker_;
  const int64_t begin_ns_;
  std::vector<std::unique_ptr<Shard>> shards_;
  Throttle throttle_;
  /// A peak needs one order over all workers, which their separate logs do not give.
  alignas(kCacheLine) std::atomic<uint64_t> opened_{0};
  std::atomic<uint64_t> live_{0};
  std::atomic<uint64_t> peak_{0};
};

}  // namespace heddle::threading
