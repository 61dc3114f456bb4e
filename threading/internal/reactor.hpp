#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "threading/internal/os.hpp"
#include "threading/internal/waiter_list.hpp"
#include "threading/internal/worker_state.hpp"
#include "threading/io.hpp"

namespace heddle::threading {

/// Parks fibers on descriptors, with one epoll instance that workers poll.
///
/// Every wait arms a one-shot, level-triggered registration. A lasting edge-triggered one would save that system call,
/// but would have to hear of every close, and foreign code closes descriptors too.
class Reactor {
 public:
  Reactor() = default;
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  ~Reactor();

  /// Lists `self` as `Waiting` on `fd`, and returns false instead if `fd` cannot be polled. The state turns `Granted`
  /// or `Cancelled`, and the fiber is unparked. Throws `std::system_error`.
  bool begin_wait(Fiber& self, int fd, int events);

  /// Follows a successful `begin_wait`, and returns the state that the wait had reached.
  NodeState end_wait(Fiber& self, int fd);

  void cancel(WorkerState& worker, int fd);

  /// Makes the fibers whose descriptors are ready, ready on `worker`. Never blocks.
  void poll(WorkerState& worker) {
    if (has_waiters()) poll_kernel(worker);
  }

  /// Waits on `doorbell`. One sleeper at a time also wakes when there is something to `poll`.
  void sleep(Doorbell& doorbell, Deadline deadline);

  [[nodiscard]] bool has_waiters() const { return waiters_.load() != 0; }

  /// Whether fibers wait and no sleeper would notice their descriptors.
  [[nodiscard]] bool unattended() const { return has_waiters() && !attended_.load(); }

 private:
  struct Descriptor {
    WaiterList waiters;
    /// Tags the latest registration, so that an event for an earlier file with the same number is ignored.
    uint32_t generation = 0;
  };

  struct alignas(kCacheLine) Shard {
    std::mutex mutex;
    std::unordered_map<int, Descriptor> descriptors;
  };

  Shard& shard_of(int fd) { return shards_[static_cast<unsigned>(fd) % shards_.size()]; }
  void open();
  int arm(int fd, Descriptor& descriptor) const;
  void poll_kernel(WorkerState& worker);
  static void wake(WorkerState& worker, Descriptor& descriptor, uint32_t events, NodeState outcome);

  std::mutex open_mutex_;
  std::atomic<bool> opened_{false};
  int epoll_fd_ = -1;
  int doorbell_fd_ = -1;
  std::atomic<uint32_t> waiters_{0};
  std::atomic<bool> attended_{false};
  std::array<Shard, 32> shards_;
};

}  // namespace heddle::threading
