#pragma once

#include <functional>

#include "runtime/execution/thread.hpp"
#include "runtime/jdk/options.hpp"

namespace heddle::runtime {

/// Boots a VM, and gives `inspect` the class that `program` names, linked but not initialised. Then ends the process,
/// with a message and the status 1 if the class cannot be had or `inspect` throws.
[[noreturn]] void inspect_program(const Options& options, const Program& program,
                                  const std::function<void(Thread&, Class&)>& inspect);

}  // namespace heddle::runtime
