#include "threading/scheduler.hpp"

#include <stdexcept>
#include <utility>

#include "threading/internal/carrier.hpp"
#include "threading/internal/core.hpp"
#include "threading/policies/catalog.hpp"
#include "threading/statistics.hpp"
#include "threading/timeline.hpp"

namespace heddle::threading {
namespace {

const Config& validated(const Config& config) {
  if (config.workers == 0) throw std::invalid_argument("the scheduler needs at least one worker");
  if (config.stack_pool_size == 0) throw std::invalid_argument("the stack pool needs at least one stack");
  if (config.slice_ns < 0) throw std::invalid_argument("a time slice cannot be negative");
  if (config.native_stack_size <= kNativeStackReserve) {
    throw std::invalid_argument("a native stack must be larger than its reserve");
  }
  return config;
}

/// The worker of the calling fiber, or null if the caller is not running as a fiber of `core`.
WorkerState* callers_worker(const Core& core) {
  const Carrier* carrier = Carrier::current();
  if (carrier == nullptr || &carrier->core() != &core) return nullptr;
  Fiber* self = carrier->fiber();
  return self != nullptr && self->control().running.load(std::memory_order_relaxed) ? &worker_of(*self) : nullptr;
}

void launch(Core& core, unsigned first_worker) {
  for (unsigned index = first_worker; index < core.config.workers; ++index) {
    core.carriers.hand_back(*core.workers[index]);
  }
  if (!core.workers.front()->interests.one_thread) core.ticker.start();
}

}  // namespace

Scheduler::Scheduler(const Config& config, SchedulerHooks& hooks)
    : Scheduler(config, hooks, create_policy(validated(config))) {}

Scheduler::Scheduler(const Config& config, SchedulerHooks& hooks, std::unique_ptr<Policy> policy)
    : core_(std::make_unique<Core>(validated(config), hooks, std::move(policy))) {}

Scheduler::~Scheduler() {
  stop();
  core_->ticker.join();
  core_->carriers.join();
  core_->offload_pool.join();
}

void Scheduler::start() { launch(*core_, 0); }

void Scheduler::run() {
  launch(*core_, 1);
  core_->carriers.adopt_caller(*core_->workers.front()).run();
}

void Scheduler::stop() {
  core_->stopping.store(true);
  for (const auto& worker : core_->workers) worker->request(kStop);
  core_->carriers.wake_all();
}

void Scheduler::spawn(Fiber& fiber, size_t private_stack_size) {
  if (private_stack_size != 0) fiber.control().stack = &core_->stacks.create_private(private_stack_size);
  fiber.control().has_finished = false;
  WorkerState* worker = callers_worker(*core_);
  if (core_->recorder != nullptr) core_->recorder->spawned(fiber, worker != nullptr ? current_fiber() : nullptr);
  if (worker != nullptr) {
    fiber.control().worker = worker;
    worker->note_run(fiber);
    worker->make_ready(fiber, Readiness::Spawned);
  } else {
    core_->inject(fiber);
  }
}

void Scheduler::unpark(Fiber& target) { core_->wake_from_outside(target); }

void Scheduler::attach(Fiber& fiber) {
  if (Carrier::current() != nullptr) fatal("a thread that already runs fibers tried to attach");
  fiber.control().stack = &core_->stacks.create_private(core_->config.stack_size);
  if (core_->recorder != nullptr) core_->recorder->spawned(fiber, nullptr);
  core_->carriers.create_attached(fiber).attach(fiber);
}

void Scheduler::detach(Fiber& self) { self.control().carrier->detach(self); }

const Config& Scheduler::config() const { return core_->config; }

Statistics Scheduler::statistics() const {
  return {core_->config.statistics ? core_->recorder->statistics() : ThreadStatistics{}, core_->world.statistics()};
}

Timeline Scheduler::timeline() const {
  return core_->config.timeline_events != 0 ? core_->recorder->timeline() : Timeline{};
}

void refresh_name(Fiber& self) {
  if (self.control().account != nullptr) self.control().account->rename(self.name());
}

Fiber* current_fiber() {
  const Carrier* carrier = Carrier::current();
  return carrier != nullptr ? carrier->fiber() : nullptr;
}

}  // namespace heddle::threading
