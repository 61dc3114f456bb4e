#include "threading/internal/ticker.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>

#include "threading/internal/core.hpp"

namespace heddle::threading {
namespace {

constexpr int64_t kLongestTickNs = 2 * kMillisecond;
/// Each look may take a CPU from a worker, so timers closer together than this fire in a batch.
constexpr int64_t kLeastGapNs = 50 * kMicrosecond;
/// Ticks go on this long after the last busy worker, so that short sleeps do not each restart them.
constexpr int64_t kLingerNs = 10 * kMillisecond;
/// A worker that leaves a timer due for this long is not polling, so its fiber is woken elsewhere.
constexpr int64_t kOverdueNs = kMillisecond;
/// How long a native call may keep a worker that other fibers need, and one that they do not.
constexpr int64_t kNeededGraceNs = 200 * kMicrosecond;
constexpr int64_t kSpareGraceNs = 10 * kMillisecond;
/// Slices are on for this long after a signal, so that its handler runs under any policy.
constexpr int64_t kForcedSlicesNs = kSecond;
constexpr int64_t kStopRepeatNs = 250 * kMicrosecond;

}  // namespace

Ticker::Ticker(Core& core)
    : core_(core),
      tick_ns_(core.config.slice_ns == 0 ? kLongestTickNs : std::min(core.config.slice_ns, kLongestTickNs)),
      sightings_(core.config.workers) {}

void Ticker::start() {
  if (thread_.joinable()) fatal("the scheduler was started twice");
  thread_ = std::thread([this] { run(); });
}

void Ticker::join() {
  doorbell_.ring();
  if (thread_.joinable()) thread_.join();
}

bool Ticker::advance(Deadline deadline) {
  int64_t planned = wake_at_ns_.load();
  while (deadline.ns() < planned) {
    if (wake_at_ns_.compare_exchange_weak(planned, deadline.ns())) return true;
  }
  return false;
}

void Ticker::worker_resumed(const WorkerState& worker) {
  cover(std::min(worker.timers.earliest(), Deadline::after(tick_ns_)));
}

void Ticker::run() {
  core_.carriers.launch_pending();
  pthread_setname_np(pthread_self(), "heddle-ticker");
  request_prompt_wakeups();
  int64_t earliest_look_ns = 0;
  while (!core_.stopping.load()) {
    core_.carriers.launch_pending();
    deliver_broadcast();
    const int64_t now = now_ns();
    if (now >= std::max(wake_at_ns_.load(), earliest_look_ns)) {
      plan(now);
      earliest_look_ns = now + kLeastGapNs;
    }
    doorbell_.wait(Deadline::at(std::max(wake_at_ns_.load(), earliest_look_ns)));
  }
  see_workers_out();
}

/// Repeats the request to stop, since `WorkerState::reset_poll` can bury one.
void Ticker::see_workers_out() {
  for (const auto& worker : core_.workers) {
    for (worker->request(kStop); worker->status.load() != WorkerState::kSafe; worker->request(kStop)) {
      doorbell_.wait(Deadline::after(kStopRepeatNs));
    }
  }
}

/// Does what is due, and works out when to look again.
void Ticker::plan(int64_t now) {
  const bool regular_tick = now >= next_tick_ns_;
  if (regular_tick) tick(now);
  wake_at_ns_.store(now - last_busy_ns_ < kLingerNs ? next_tick_ns_ : Deadline::never().ns());
  for (const auto& worker : core_.workers) {
    if (worker->idle.load()) continue;
    last_busy_ns_ = now;
    advance(Deadline::at(next_tick_ns_));
    check_timers(*worker, now);
    check_native_call(*worker, now, regular_tick);
  }
  if (core_.config.safepoint_every_ns != 0) request_periodic_safepoint(now);
}

/// A worker makes it, since this thread could spin only by taking the CPU of one that it waits for. An idle worker is
/// best, because it measures every running fiber. Busy ones take turns, so that each fiber is measured.
void Ticker::request_periodic_safepoint(int64_t now) {
  if (now >= next_safepoint_ns_) {
    const int64_t period_ns = core_.config.safepoint_every_ns;
    next_safepoint_ns_ = std::max(next_safepoint_ns_ + period_ns, now + period_ns / 2);
    const auto& workers = core_.workers;
    const auto idle = std::ranges::find_if(workers, [](const auto& worker) { return worker->idle.load(); });
    (idle != workers.end() ? *idle : workers[next_requester_++ % workers.size()])->request(kStopWorld);
  }
  advance(Deadline::at(next_safepoint_ns_));
}

void Ticker::tick(int64_t now) {
  next_tick_ns_ = now + tick_ns_;
  uint32_t requests = 0;
  if (core_.recorder != nullptr) core_.recorder->tick(now);
  if ((core_.config.slice_ns != 0 || now < forced_slices_until_ns_) && now >= next_slice_ns_) {
    next_slice_ns_ = Deadline::after(core_.config.slice_ns - tick_ns_ / 2).ns();
    requests |= kEndSlice;
  }
  if (core_.reactor.unattended()) requests |= kPollIo;
  for (const auto& worker : core_.workers) {
    if (!worker->idle.load() && (requests != 0 || worker->has_requests())) worker->request(requests);
  }
  if (core_.any_ready()) core_.idle_workers.ensure_watcher();
}

void Ticker::check_timers(WorkerState& worker, int64_t now) {
  worker.timers.fire(now - kOverdueNs, [this](Fiber& fiber) { core_.wake_from_outside(fiber); });
  const Deadline earliest = worker.timers.earliest();
  if (earliest.ns() <= now) worker.request(kFireTimers);
  // After a request, this is the look that finds the timer behind the due ones.
  advance(earliest);
}

void Ticker::check_native_call(WorkerState& worker, int64_t now, bool regular_tick) {
  const uintptr_t status = worker.status.load();
  if (status == WorkerState::kActive || status == WorkerState::kSafe || worker.interests.determinism) return;
  Sighting& sighting = sightings_[worker.index()];
  const uint32_t call = worker.native_calls.load(std::memory_order_relaxed);
  const bool same_call = call == sighting.call;
  if (!same_call) sighting = {call, now};

  const int64_t retake_at = sighting.since_ns + (is_needed(worker, now) ? kNeededGraceNs : kSpareGraceNs);
  if (now >= retake_at) {
    // The next fiber may well block too, so its call is timed from now.
    if (core_.carriers.retake(worker, status)) sighting = {call + 1, now};
    advance(Deadline::at(now + kNeededGraceNs));
  } else if (same_call || regular_tick) {
    advance(Deadline::at(retake_at));
  }
}

bool Ticker::is_needed(const WorkerState& worker, int64_t now) const {
  return worker.policy.has_ready(worker.index()) || worker.has_requests(kReadInbox) ||
         worker.timers.earliest().ns() <= now || core_.reactor.unattended();
}

void Ticker::broadcast() {
  const SavedErrno saved;
  broadcast_pending_.store(true);
  doorbell_.ring();
}

void Ticker::deliver_broadcast() {
  if (!broadcast_pending_.exchange(false)) return;
  forced_slices_until_ns_ = now_ns() + kForcedSlicesNs;
  const std::lock_guard guard(listeners_lock_);
  for (Fiber* fiber : listeners_) core_.wake_from_outside(*fiber);
}

void Ticker::listen(Fiber& fiber) {
  const std::lock_guard guard(listeners_lock_);
  listeners_.push_back(&fiber);
}

void Ticker::stop_listening(Fiber& fiber) {
  const std::lock_guard guard(listeners_lock_);
  std::erase(listeners_, &fiber);
}

}  // namespace heddle::threading
