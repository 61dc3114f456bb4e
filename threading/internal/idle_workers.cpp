#include "threading/internal/idle_workers.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "threading/internal/core.hpp"

namespace heddle::threading {
namespace {

/// About the cost of sleeping and being woken.
constexpr int64_t kSpinNs = 40 * kMicrosecond;
constexpr int64_t kLookIntervalNs = 500;
/// A doze is a fraction of the time for which the worker has found nothing, within these bounds.
constexpr int64_t kDozeDivisor = 8;
constexpr int64_t kShortestDozeNs = 50 * kMicrosecond;
constexpr int64_t kLongestDozeNs = 500 * kMicrosecond;
/// Long enough for the two attempts that it takes to see that a fiber has been left waiting.
constexpr int64_t kGlanceNs = Payoff::kLeastPatienceNs + 2 * kLookIntervalNs;
/// A worker that runs dry this soon after another's steal has probably only swapped places with it.
constexpr int64_t kRobbedNs = 500 * kMicrosecond;

Payoff::Reading read(const WorkerState& worker, int64_t now) {
  Payoff::Reading reading{now};
  for (const auto& any : worker.core.workers) {
    (any.get() == &worker ? reading.own_runs : reading.other_runs) += any->runs.load(std::memory_order_relaxed);
  }
  return reading;
}

}  // namespace

IdleWorkers::IdleWorkers(Core& core) : core_(core) { sleepers_.reserve(core.config.workers); }

Fiber* IdleWorkers::find_work(WorkerState& worker) {
  worker.status.store(WorkerState::kSafe, std::memory_order_release);
  worker.idle.store(true);
  const bool alone = watchers_.fetch_add(1) == 0;
  int64_t watching_since_ns = now_ns();
  worker.payoff.went_idle(read(worker, watching_since_ns));
  const int64_t stolen_at_ns = stolen_at_ns_.load(std::memory_order_relaxed);
  if (stolen_at_ns != worker.stole_at_ns && watching_since_ns - stolen_at_ns < kRobbedNs) {
    worker.payoff.take_over_patience(thief_patience_ns_.load(std::memory_order_relaxed), watching_since_ns);
  }

  Fiber* fiber = search(worker, alone || !core_.oversubscribed ? kSpinNs : 0);
  while (fiber == nullptr) {
    if (core_.stopping.load()) return nullptr;
    if (watchers_.load() == 1 && others_are_busy(worker)) {
      const int64_t doze_ns =
          std::clamp((now_ns() - watching_since_ns) / kDozeDivisor, kShortestDozeNs, kLongestDozeNs);
      worker.doorbell.wait(std::min(Deadline::after(doze_ns), worker.timers.earliest()));
    } else {
      sleep(worker);
      watching_since_ns = now_ns();
    }
    fiber = search(worker, kGlanceNs);
  }

  worker.idle.store(false);
  core_.ticker.worker_resumed(worker);
  if (watchers_.fetch_sub(1) == 1 && (core_.reactor.unattended() || core_.any_ready())) ensure_watcher();
  core_.world.activate(worker);
  return fiber;
}

void IdleWorkers::review(WorkerState& worker) {
  WorkerState& partner = *core_.workers[worker.payoff.partner()];
  const bool has_many_moves = worker.payoff.has_many_moves();
  if (worker.payoff.review(read(worker, now_ns())) || &partner == &worker) return;
  if (!partner.idle.load()) return worker.policy.withdraw(worker.index(), partner.index());
  if (has_many_moves) partner.payoff.warn_off(worker.payoff);
}

Fiber* IdleWorkers::search(WorkerState& worker, int64_t duration_ns) {
  const int64_t start = now_ns();
  for (int64_t now = start;; now = now_ns()) {
    if (Fiber* fiber = look(worker, now)) return fiber;
    if (now - start >= duration_ns) return nullptr;
    spin_for(kLookIntervalNs);
  }
}

Fiber* IdleWorkers::look(WorkerState& worker, int64_t now) {
  if (worker.has_requests()) worker.serve_requests();
  worker.fire_timers(now);
  core_.reactor.poll(worker);
  Fiber* fiber = worker.policy.next(worker.index());
  const bool steals = fiber == nullptr && worker.payoff.may_steal(now);
  if (steals) fiber = worker.policy.steal(worker.index());
  if (fiber == nullptr) return nullptr;
  worker.payoff.found_work(read(worker, now), steals);
  if (steals) note_steal(worker, now);
  return fiber;
}

void IdleWorkers::note_steal(WorkerState& thief, int64_t now) {
  thief.stole_at_ns = now;
  stolen_at_ns_.store(now, std::memory_order_relaxed);
  thief_patience_ns_.store(thief.payoff.patience_ns(), std::memory_order_relaxed);
  if (thief.recorder != nullptr) thief.recorder->stole(thief.index());
}

bool IdleWorkers::others_are_busy(WorkerState& worker) {
  uint32_t readied = 0;
  for (const auto& other : core_.workers) {
    if (other.get() != &worker) readied += other->fibers_readied.load(std::memory_order_relaxed);
  }
  return std::exchange(worker.readied_elsewhere, readied) != readied || core_.any_ready();
}

void IdleWorkers::sleep(WorkerState& worker) {
  std::unique_lock guard(lock_);
  sleepers_.push_back(&worker);
  sleeper_count_.fetch_add(1);
  const bool last_watcher = watchers_.fetch_sub(1) == 1;
  all_blocked_armed_ |= std::exchange(worker.ran_foreground, false);
  const bool report = all_blocked_armed_ && all_blocked();
  if (report) all_blocked_armed_ = false;
  guard.unlock();

  if (report) core_.hooks.all_blocked();
  if (!last_watcher || !core_.any_ready()) core_.reactor.sleep(worker.doorbell, worker.timers.earliest());

  guard.lock();
  // A worker that is no longer listed was made a watcher by `wake_sleeper`.
  if (std::erase(sleepers_, &worker) != 0) {
    watchers_.fetch_add(1);
    sleeper_count_.fetch_sub(1);
  }
}

/// With `lock_` held no listed sleeper can act, so only a thread outside the scheduler could change the answer.
bool IdleWorkers::all_blocked() const {
  return sleepers_.size() == core_.workers.size() && core_.fibers_outside.load() == 0 && !core_.reactor.has_waiters() &&
         !core_.any_ready() && std::ranges::none_of(sleepers_, [](const WorkerState* worker) {
           return worker->timers.has_foreground() || worker->has_requests(kReadInbox | kStop);
         });
}

void IdleWorkers::wake_sleeper() {
  std::unique_lock guard(lock_);
  if (sleepers_.empty() || watchers_.load() != 0) return;
  WorkerState* sleeper = sleepers_.back();
  sleepers_.pop_back();
  watchers_.fetch_add(1);
  sleeper_count_.fetch_sub(1);
  guard.unlock();
  sleeper->doorbell.ring();
}

}  // namespace heddle::threading
