#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "runtime/execution/thread.hpp"
#include "threading/clock.hpp"

namespace heddle::runtime {

/// Saturates.
threading::Deadline after_milliseconds(int64_t milliseconds);

/// Throws IllegalArgumentException if `timeout` is negative.
void check_timeout(Thread& thread, int64_t timeout);

/// Clears the interrupt flag and throws InterruptedException. A default-constructed message stands for none.
[[noreturn]] void throw_interrupted(Thread& thread, std::string_view message);

/// A Thread[] of the objects that `list` appends. They are roots meanwhile, and `list` must run no Java code.
Array* array_of_threads(Thread& thread, const std::function<void(std::vector<Ref>&)>& list);

/// Until `start_postponed_threads`, starting a thread only notes it. Any that were noted before are forgotten.
void postpone_threads();
bool are_threads_postponed();
void start_postponed_threads(Thread& thread);

/// thread_identity.cpp
void add_thread_identity_natives();

}  // namespace heddle::runtime
