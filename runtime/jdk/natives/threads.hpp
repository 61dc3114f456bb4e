#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/execution/thread.hpp"
#include "threading/clock.hpp"

namespace heddle::runtime {

/// Saturates.
threading::Deadline after_milliseconds(int64_t milliseconds);

/// Throws IllegalArgumentException if `timeout` is negative.
void check_timeout(Thread& thread, int64_t timeout);

/// Clears the interrupt flag and throws InterruptedException. A default-constructed message stands for none.
[[noreturn]] void throw_interrupted(Thread& thread, std::string_view message);

}  // namespace heddle::runtime
