#include "threading/internal/world.hpp"

#include <algorithm>
#include <utility>

#include "threading/internal/core.hpp"
#include "threading/log.hpp"

namespace heddle::threading {
namespace {

/// A short pause is over before a sleeping thread could be woken, so stopped workers spin this long first.
constexpr int64_t kStoppedSpinNs = 200 * kMicrosecond;
/// Reading a CPU clock is a system call, so it is left until a worker has taken this long.
constexpr int64_t kLateNs = 3 * kMicrosecond;
constexpr size_t kUsualPhases = 8;

}  // namespace

void World::stand_still(WorkerState& worker) {
  for (uint32_t epoch = epoch_.load(); is_request(epoch); epoch = epoch_.load()) {
    const bool is_late = worker.is_late.load(std::memory_order_relaxed);
    worker.stopped_cpu_ns.store(is_late ? cpu_time_ns(own_cpu_clock()) : 0, std::memory_order_relaxed);
    worker.stopped_ns.store(now_ns(), std::memory_order_relaxed);
    worker.status.store(WorkerState::kSafe, std::memory_order_release);
    stopped_.fetch_add(1);
    await_resumption(epoch);
    worker.status.store(WorkerState::kActive);
    stopped_.fetch_sub(1);
  }
}

void World::await_resumption(uint32_t epoch) {
  while (epoch_.load() == epoch) {
    help();
    const auto has_news = [&] { return epoch_.load() != epoch || seats_.load() != 0; };
    const Deadline spin_end = Deadline::after(core_.oversubscribed ? 0 : kStoppedSpinNs);
    for (Backoff backoff; !has_news() && !spin_end.expired();) backoff.pause();
    if (has_news()) continue;
    // An offer that comes just here is slept through, which costs only this worker's help.
    sleeping_.fetch_add(1);
    futex_wait(epoch_, epoch, Deadline::never());
    sleeping_.fetch_sub(1);
  }
}

void World::stop(Fiber& self, Cause cause, FunctionRef operation) {
  if (std::exchange(self.control().stopping_world, true)) fatal("a safepoint was requested inside a safepoint");
  try {
    run_safepoint(worker_of(self), &self, cause, operation);
  } catch (...) {
    self.control().stopping_world = false;
    throw;
  }
  self.control().stopping_world = false;
}

void World::stop_briefly(WorkerState& worker) {
  const bool was_idle = worker.status.load() == WorkerState::kSafe;
  if (was_idle) activate(worker);
  run_safepoint(worker, nullptr, Cause::Periodic, [] {});
  if (was_idle) worker.status.store(WorkerState::kSafe, std::memory_order_release);
}

void World::run_safepoint(WorkerState& worker, Fiber* self, Cause cause, FunctionRef operation) {
  SafepointRecord record;
  record.cause = cause;
  record.requester = worker.index();
  record.arrivals.reserve(core_.workers.size());
  record.phases.reserve(kUsualPhases);
  record.requested_ns = take_turn(worker);
  record_ = &record;
  try {
    await_workers(worker);
    phase_start_ns_ = now_ns();
    record.time_to_safepoint_ns = phase_start_ns_ - record.requested_ns;
    note_arrivals(self);
    operation();
  } catch (...) {
    resume();
    throw;
  }
  resume();
}

/// Publishes the request, and returns when it did so. It first lets the workers of the previous safepoint get going,
/// or a fiber that stops the world in a loop would starve them.
int64_t World::take_turn(WorkerState& requester) {
  for (Backoff backoff;; backoff.pause()) {
    honour_request(requester);
    uint32_t epoch = epoch_.load();
    if (is_request(epoch) || stopped_.load() != 0) continue;
    const int64_t now = now_ns();
    if (epoch_.compare_exchange_strong(epoch, epoch + 1)) return now;
  }
}

void World::await_workers(const WorkerState& requester) {
  awaited_.clear();
  for (const auto& worker : core_.workers) {
    if (worker.get() == &requester || worker->status.load() != WorkerState::kActive) continue;
    worker->request_poll();
    awaited_.push_back({worker.get()});
  }
  Backoff backoff;
  for (size_t pending = awaited_.size(); pending != 0;) {
    const int64_t now = now_ns();
    for (Awaited& awaited : awaited_) {
      WorkerState& worker = *awaited.worker;
      if (awaited.seen_ns != 0) continue;
      if (worker.status.load() != WorkerState::kActive) {
        awaited.seen_ns = now;
        --pending;
      } else if (worker.poll_limit() != 0) {
        worker.request_poll();
      } else if (awaited.late_ns == 0 && now - record_->requested_ns > kLateNs) {
        worker.is_late.store(true, std::memory_order_relaxed);
        awaited.late_ns = now;
        awaited.late_cpu_ns = cpu_time_ns(worker.cpu_clock.load(std::memory_order_relaxed));
      }
    }
    if (pending != 0) backoff.pause();
  }
}

/// The worker's own readings are used where it made any, since the requester may have been descheduled too. One that
/// went idle or into native code made none.
Arrival World::arrival_of(const Awaited& awaited) const {
  WorkerState& worker = *awaited.worker;
  const int64_t stopped_ns = worker.stopped_ns.load(std::memory_order_relaxed);
  const bool made_readings = stopped_ns >= record_->requested_ns && stopped_ns <= phase_start_ns_;
  const int64_t arrived_ns = made_readings ? stopped_ns : awaited.seen_ns;
  Arrival arrival{worker.index(), arrived_ns - record_->requested_ns};
  if (awaited.late_ns == 0) return arrival;

  worker.is_late.store(false, std::memory_order_relaxed);
  const int64_t cpu_ns = made_readings ? worker.stopped_cpu_ns.load(std::memory_order_relaxed)
                                       : cpu_time_ns(worker.cpu_clock.load(std::memory_order_relaxed));
  if (cpu_ns != 0 && awaited.late_cpu_ns != 0) {
    const int64_t ran_ns = std::max<int64_t>(0, cpu_ns - awaited.late_cpu_ns);
    arrival.descheduled_ns = std::max<int64_t>(0, arrived_ns - awaited.late_ns - ran_ns);
  }
  return arrival;
}

void World::note_arrivals(Fiber* self) {
  SafepointRecord& record = *record_;
  record.number = ++count_;
  for (const Awaited& awaited : awaited_) record.arrivals.push_back(arrival_of(awaited));
  std::ranges::sort(record.arrivals, {}, &Arrival::after_ns);

  const bool is_listed = core_.config.statistics && recorder_.among_slowest(record.time_to_safepoint_ns);
  if (!is_listed && !is_logging(Topic::Safepoint)) return;
  Fiber* last = record.arrivals.empty() ? nullptr : core_.workers[record.arrivals.back().worker]->current.load();
  if (last == nullptr) last = self;
  if (last == nullptr) return;
  record.site = last->site();
  end_phase("last_stack");
}

void World::end_phase(std::string_view name) {
  const int64_t now = now_ns();
  record_->phases.push_back({name, now - std::exchange(phase_start_ns_, now)});
}

void World::resume() {
  SafepointRecord& record = *record_;
  record.pause_ns = now_ns() - record.requested_ns;
  recorder_.add(record, [this] { epoch_.fetch_add(1); });
  if (sleeping_.load() != 0) futex_wake_all(epoch_);
  // The next safepoint waits for this worker, so the records stay in order.
  if (core_.recorder != nullptr) core_.recorder->pauses.add(record);
  if (is_logging(Topic::Safepoint)) log(Topic::Safepoint, describe(record));
}

void World::run_with_helpers(unsigned helpers, FunctionRef lead, FunctionRef help) {
  job_ = &help;
  seats_.store(helpers);
  if (sleeping_.load() != 0) futex_wake_all(epoch_);
  unsigned invited = stopped_.load();
  for (const auto& worker : core_.workers) {
    if (invited >= helpers || !worker->idle.load()) continue;
    worker->request(kHelp);
    ++invited;
  }
  lead();
  // A helper counts itself and then takes a seat, so one that is not counted yet will find none.
  seats_.store(0);
  for (Backoff backoff; helping_.load() != 0;) backoff.pause();
}

void World::help() {
  unsigned seats = seats_.load();
  if (seats == 0) return;
  const SavedErrno saved;
  helping_.fetch_add(1);
  while (seats != 0 && !seats_.compare_exchange_weak(seats, seats - 1)) {
  }
  if (seats != 0) (*job_)();
  helping_.fetch_sub(1);
}

}  // namespace heddle::threading
