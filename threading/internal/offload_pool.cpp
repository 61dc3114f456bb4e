#include "threading/internal/offload_pool.hpp"

#include <pthread.h>

#include <chrono>
#include <thread>

#include "threading/internal/core.hpp"
#include "threading/offload.hpp"

namespace heddle::threading {
namespace {

constexpr std::chrono::seconds kIdleLifetime{10};

}  // namespace

void run_offloaded(Fiber& self, FunctionRef job) {
  WorkerState& worker = worker_of(self);
  worker.interests.determinism ? job() : worker.core.offload_pool.run(self, job);
}

void OffloadPool::run(Fiber& self, FunctionRef body) {
  std::atomic<NodeState>& state = self.control().node_state;
  submit({&self, body});
  core_.fibers_outside.fetch_add(1);
  wait_until(self, WaitReason::Io, Deadline::never(), [&state] { return state.load() == NodeState::Granted; });
  core_.fibers_outside.fetch_sub(1);
  // Keeps the fiber from finishing while the pool's thread still touches it.
  const std::lock_guard guard(mutex_);
  state.store(NodeState::Detached);
}

void OffloadPool::submit(const Job& job) {
  const std::lock_guard guard(mutex_);
  if (threads_ == busy_ + jobs_.size()) {
    std::thread([this] { serve(); }).detach();
    ++threads_;
  }
  jobs_.push_back(job);
  job_added_.notify_one();
}

void OffloadPool::serve() {
  pthread_setname_np(pthread_self(), "heddle-offload");
  const SignalStack signal_stack;
  std::unique_lock guard(mutex_);
  for (;;) {
    job_added_.wait_for(guard, kIdleLifetime, [this] { return joining_ || !jobs_.empty(); });
    if (jobs_.empty()) break;
    const Job job = jobs_.front();
    jobs_.pop_front();
    ++busy_;
    guard.unlock();
    job.body();
    guard.lock();
    --busy_;
    job.fiber->control().node_state.store(NodeState::Granted);
    core_.wake_from_outside(*job.fiber);
  }
  --threads_;
  thread_ended_.notify_all();
}

void OffloadPool::join() {
  std::unique_lock guard(mutex_);
  joining_ = true;
  job_added_.notify_all();
  thread_ended_.wait(guard, [this] { return threads_ == 0; });
}

}  // namespace heddle::threading
