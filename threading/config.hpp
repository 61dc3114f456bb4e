#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::threading {

/// The number of CPUs that this process may use.
unsigned available_cpus();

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
};

}  // namespace heddle::threading
