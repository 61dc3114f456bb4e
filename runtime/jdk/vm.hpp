#pragma once

#include <functional>

#include "gc/statistics.hpp"
#include "runtime/jdk/options.hpp"
#include "runtime/jit/statistics.hpp"
#include "threading/statistics.hpp"
#include "threading/timeline.hpp"

namespace heddle::runtime {

/// What a run measured.
struct Statistics {
  threading::Statistics threading;
  gc::Statistics gc;
  threading::Timeline timeline = {};
  jit::Statistics jit = {};
};

/// Boots a VM, runs `program` and ends the process with its exit status. Calls `at_exit` once, however the program
/// ends: by returning, `System.exit`, `Runtime.halt`, an uncaught exception, SIGINT, SIGTERM or a failed boot.
/// Throws `std::runtime_error` if the VM cannot be set up.
[[noreturn]] void run_program(const Options& options, const Program& program,
                              std::function<void(const Statistics&)> at_exit);

}  // namespace heddle::runtime
