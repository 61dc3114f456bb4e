#pragma once

#include <cstdint>
#include <functional>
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

/// The live threads for which `is_wanted`, which must not poll, as a Thread[].
Array* threads_where(Thread& thread, const std::function<bool(const Thread&)>& is_wanted);

/// thread_identity.cpp
void add_thread_identity_natives();

}  // namespace heddle::runtime
