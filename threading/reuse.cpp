#include "threading/reuse.hpp"

#include <algorithm>

#include "threading/internal/core.hpp"

namespace heddle::threading {

void GracePeriod::begin(Fiber& self) {
  runs_.clear();
  for (const auto& worker : worker_of(self).core.workers) runs_.push_back(worker->runs.load(std::memory_order_relaxed));
}

/// One new run is not enough: it may have begun, and found the fiber alive, before its count reached `begin`.
bool GracePeriod::has_ended(Fiber& self) const {
  const WorkerState& own = worker_of(self);
  return std::ranges::all_of(own.core.workers, [&](const auto& worker) {
    return worker.get() == &own || worker->status.load() != WorkerState::kActive ||
           worker->runs.load(std::memory_order_acquire) - runs_[worker->index()] >= 2;
  });
}

}  // namespace heddle::threading
