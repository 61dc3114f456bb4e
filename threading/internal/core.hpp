#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "threading/config.hpp"
#include "threading/internal/carrier_pool.hpp"
#include "threading/internal/idle_workers.hpp"
#include "threading/internal/offload_pool.hpp"
#include "threading/internal/reactor.hpp"
#include "threading/internal/recorder.hpp"
#include "threading/internal/stack_pool.hpp"
#include "threading/internal/ticker.hpp"
#include "threading/internal/worker_state.hpp"
#include "threading/internal/world.hpp"
#include "threading/policy.hpp"
#include "threading/scheduler.hpp"

namespace heddle::threading {

/// The parts of one scheduler.
struct Core {
  Core(const Config& config, SchedulerHooks& hooks, std::unique_ptr<Policy> policy);

  /// Makes `fiber` ready from a thread that has no worker: on an idle worker if there is one.
  void inject(Fiber& fiber);

  void wake_from_outside(Fiber& fiber) {
    if (!give_permit(fiber)) return;
    if (recorder != nullptr) recorder->woken(fiber, nullptr);
    inject(fiber);
  }

  /// Whether any worker has a fiber waiting to run.
  [[nodiscard]] bool any_ready() const;

  const Config config;
  SchedulerHooks& hooks;
  const std::unique_ptr<Policy> policy;
  /// Null unless statistics or a timeline are wanted.
  const std::unique_ptr<Recorder> recorder;
  /// With more workers than CPUs, a spinning thread takes time from the one that it waits for.
  const bool oversubscribed;
  std::atomic<bool> stopping{false};
  std::vector<std::unique_ptr<WorkerState>> workers;

  // What hand-offs read is written only at a safepoint or when a worker goes idle, so each part has its own lines.
  alignas(kCacheLine) World world{*this};
  alignas(kCacheLine) IdleWorkers idle_workers{*this};
  alignas(kCacheLine) StackPool stacks{config};
  alignas(kCacheLine) Reactor reactor;
  alignas(kCacheLine) Ticker ticker{*this};
  alignas(kCacheLine) CarrierPool carriers{*this};
  OffloadPool offload_pool{*this};
  /// Fibers that will come back by themselves: offloaded, or in native code without a worker.
  alignas(kCacheLine) std::atomic<int64_t> fibers_outside{0};
  std::atomic<unsigned> next_injection{0};
};

}  // namespace heddle::threading
