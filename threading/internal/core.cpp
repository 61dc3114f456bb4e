#include "threading/internal/core.hpp"

#include <algorithm>
#include <utility>

namespace heddle::threading {

Core::Core(const Config& config, SchedulerHooks& hooks, std::unique_ptr<Policy> policy)
    : config(config),
      hooks(hooks),
      policy(std::move(policy)),
      recorder(config.statistics || config.timeline_events != 0 ? std::make_unique<Recorder>(config) : nullptr),
      oversubscribed(config.workers > available_cpus()) {
  for (unsigned index = 0; index < config.workers; ++index) {
    workers.push_back(std::make_unique<WorkerState>(*this, index));
  }
  this->policy->preempt = [this](unsigned worker) { workers.at(worker)->request(kDisplace); };
}

void Core::inject(Fiber& fiber) {
  const auto idle = std::ranges::find_if(workers, [](const auto& worker) { return worker->idle.load(); });
  if (idle != workers.end()) return (*idle)->post(fiber);
  workers[next_injection.fetch_add(1, std::memory_order_relaxed) % workers.size()]->post(fiber);
}

bool Core::any_ready() const {
  return std::ranges::any_of(workers, [this](const auto& worker) { return policy->has_ready(worker->index()); });
}

}  // namespace heddle::threading
