#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace heddle::threading {

/// The number of CPUs that this process may use.
unsigned available_cpus();

/// Which of its waiters a monitor wakes. `Policy` is the oldest, unless the policy has an interest in choosing.
enum class WakeOrder : uint8_t { Policy, Fifo, Lifo };

struct MonitorConfig {
  /// Whether an owner that leaves passes the monitor to a waiter, so that no running fiber can barge in.
  bool hand_off = false;
  WakeOrder wake = WakeOrder::Policy;
  /// How long a fiber spins for a monitor whose owner is running, before it parks.
  int64_t spin_ns = 800;
};

struct Config {
  unsigned workers = available_cpus();
  /// Bytes of host frames for each fiber: the meaning of -Xss.
  size_t stack_size = size_t{1} << 20;
  /// Bytes of C frames for each fiber, beyond its `stack_size`, since the host may compile its frames to C frames.
  size_t native_stack_size = size_t{256} << 10;
  /// How long a worker stays with one fiber while others are ready. Zero turns time slicing off.
  int64_t slice_ns = 2'000'000;
  /// Fibers beyond this many share stacks.
  size_t stack_pool_size = 1024;
  /// Turns on the event stream and the sites of slow safepoints.
  bool statistics = false;
  /// The time between empty safepoints. Zero makes none.
  int64_t safepoint_every_ns = 0;
  /// How many events are kept for `Scheduler::timeline`. Zero keeps none.
  size_t timeline_events = 0;
  /// As given to `parse_scheduler`, which also puts the common parameters into their own fields.
  std::string policy = "steal";
  bool verify_policy = false;
  MonitorConfig monitors = {};
};

}  // namespace heddle::threading
