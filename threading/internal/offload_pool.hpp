#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>

#include "threading/fiber.hpp"
#include "threading/function_ref.hpp"

namespace heddle::threading {

struct Core;

/// OS threads for blocking calls. A job never waits for another: the pool grows instead, and idle threads end.
class OffloadPool {
 public:
  explicit OffloadPool(Core& core) : core_(core) {}

  /// Parks `self` until `body` has run.
  void run(Fiber& self, FunctionRef body);

  /// Waits for the jobs in progress, and ends the threads.
  void join();

 private:
  struct Job {
    Fiber* fiber;
    FunctionRef body;
  };

  void submit(const Job& job);
  void serve();

  Core& core_;
  std::mutex mutex_;
  std::condition_variable job_added_;
  std::condition_variable thread_ended_;
  std::deque<Job> jobs_;
  size_t threads_ = 0;
  size_t busy_ = 0;
  bool joining_ = false;
};

}  // namespace heddle::threading
