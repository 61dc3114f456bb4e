#pragma once

#include <future>
#include <memory>
#include <type_traits>
#include <utility>

#include "threading/fiber.hpp"
#include "threading/function_ref.hpp"

namespace heddle::threading {

/// The untyped half of `offload`. The callable behind `job` must not be on the fiber's stack, and must not throw.
void run_offloaded(Fiber& self, FunctionRef job);

/// Runs `callable` on a pooled OS thread while the fiber parks, and returns its result or throws its exception.
/// The fiber's stack may be lent out meanwhile, so `callable` must capture by value and hold no pointer into it.
/// It returns `errno` itself if that matters. Throws `std::system_error` if no thread can be started.
template <class Callable>
std::invoke_result_t<Callable> offload(Fiber& self, Callable callable) {
  struct Job {
    mutable std::packaged_task<std::invoke_result_t<Callable>()> task;
    void operator()() const { task(); }
  };
  const auto job = std::make_unique<Job>();
  job->task = decltype(job->task)(std::move(callable));
  auto result = job->task.get_future();
  run_offloaded(self, *job);
  return result.get();
}

}  // namespace heddle::threading
