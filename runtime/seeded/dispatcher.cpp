#include "runtime/seeded/dispatcher.hpp"

#include <algorithm>
#include <bit>

#include "runtime/execution/vm_state.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

using threading::Fiber;
using threading::kMicrosecond;
using threading::kSecond;
using threading::Readiness;
using threading::Stop;

constexpr int64_t kClockReadingNs = kMicrosecond;
constexpr int64_t kYieldNs = kMicrosecond;
/// Timers this close fire together when the clock skips, as they might on a real machine, so their threads overlap.
constexpr int64_t kTimerSlackNs = 500 * kMicrosecond;
/// Threads that have spun for this long are not waiting for the clock.
constexpr int64_t kLongestSpinNs = int64_t{30} * 24 * 3600 * kSecond;
/// In a run with a step limit, timers fire early once memory has not changed for so long.
constexpr uint64_t kStepsOfStaleness = 2'000'000;
/// For programs that wait for references to be cleared without asking for a collection. The gaps double up to a limit.
constexpr uint64_t kFirstCollectionStep = uint64_t{1} << 25;
constexpr uint64_t kMostStepsPerCollection = uint64_t{1} << 30;
/// A run that skims looks closely at its first steps, and then now and again, so as to find threads that spin.
constexpr uint64_t kStepsOfFirstLook = uint64_t{1} << 17;
constexpr uint64_t kStepsPerLook = uint64_t{1} << 20;
constexpr uint64_t kStepsOfLook = 512;

Runner& as_runner(const Actor& actor) { return const_cast<Runner&>(static_cast<const Runner&>(actor)); }

bool is_before(const Actor* left, const Actor* right) { return left->id < right->id; }

}  // namespace

threading::Policy::Interests Dispatcher::interests() const {
  return {.runs = true, .waiters = true, .determinism = true, .one_thread = director_.needs_one_thread()};
}

void Dispatcher::settle(Runner& self) {
  while (ready_.size() > 1) threading::yield(*self.thread);
  for (Runner* runner : early_runners_) {
    runner->is_service = runner->thread->is_daemon;
    if (runner->is_service && runner->thread->background()) remove_timer(*runner);
  }
  has_settled_ = true;
  early_runners_.clear();
}

void Dispatcher::follow(const Course& course, int64_t delay_ns) {
  strategy_ = course.strategy;
  observer_ = course.observer;
  step_limit_ = course.step_limit;
  turn_end_ = strategy_->turn_end(*current_);
  if (timers_.empty()) now_ns_ += delay_ns;
  if (director_.skims()) look_end_ = kStepsOfFirstLook;
}

void Dispatcher::skim_and_grant(Runner& self) {
  step(self, Interest::None);
  // Writes go unseen from here on.
  disturb_state();
  if (!is_skimming() || self.thread->is_summoned() || self.steps >= turn_end_) return;
  const auto before_timer = static_cast<uint64_t>((next_due_ns_ - now_ns_ - 1) / kStepNs);
  const uint64_t before_review = kStepsPerReview - 1 - steps_ % kStepsPerReview;
  grant(*self.thread, std::min({turn_end_ - self.steps, before_review, before_timer}), steps_);
}

void Dispatcher::grant(Thread& thread, uint32_t steps, uint64_t& tally) {
  grantee_ = &thread;
  thread.compiled.steps_left = granted_ = steps;
  tally_ = &tally;
}

void Dispatcher::count_granted_steps() {
  const uint32_t left = std::exchange(std::exchange(grantee_, nullptr)->compiled.steps_left, 0);
  const uint32_t taken = granted_ - left;
  *tally_ += taken;
  if (tally_ != &steps_) return;
  current_->steps += taken;
  now_ns_ += taken * kStepNs;
}

int64_t Dispatcher::read_clock() {
  end_grant();
  pass(kClockReadingNs);
  return now_ns_;
}

void Dispatcher::spin(Runner& self) {
  look_end_ = std::max(look_end_, steps_ + kStepsOfLook / 2);
  self.is_spinning = true;
  ++spinners_;
  if (io_waiters_ == 0 && std::ranges::all_of(ready_, [&](const Actor* actor) { return is_idle(actor); })) {
    pass_idle_time();
  }
  offer(self, self.steps >= turn_end_ ? Occasion::Overdue : Occasion::Spin);
  self.is_spinning = false;
  --spinners_;
  count_step(self);
}

bool Dispatcher::is_idle(const Actor* actor) const {
  const Runner& runner = as_runner(*actor);
  return runner.is_spinning && runner.loop_state == state_;
}

/// The clock speeds up by degrees, since a spinning thread may be watching it.
void Dispatcher::pass_idle_time() {
  if (std::exchange(idle_state_, state_) != state_) idle_ns_ = 0;
  if (idle_ns_ > kLongestSpinNs && foreground_timers_ == 0) return director_.no_progress();
  const int64_t duration_ns = std::min(kMicrosecond + idle_ns_ / 4, std::max<int64_t>(next_due_ns_ - now_ns_, 0));
  idle_ns_ += duration_ns;
  pass(duration_ns);
}

void Dispatcher::review(Runner& self) {
  if (std::has_single_bit(steps_)) director_.goes_on();
  if (steps_ >= step_limit_) director_.no_progress();
  // A loop that counts while it waits for a long sleep is not seen to spin, yet it is no bug.
  if (std::exchange(reviewed_state_, state_) != state_) changed_at_step_ = steps_;
  const bool is_stale = step_limit_ != UINT64_MAX && steps_ - changed_at_step_ >= kStepsOfStaleness;
  if ((is_stale || steps_ >= step_limit_ / 2) && foreground_timers_ != 0) {
    was_hurried_ = true;
    skip_to_next_timer();
  }
  if (steps_ % kStepsPerLook == 0) look_end_ = std::max(look_end_, steps_ + kStepsOfLook);
  if (steps_ >= kFirstCollectionStep && (std::has_single_bit(steps_) || steps_ % kMostStepsPerCollection == 0)) {
    ++pauses_;
    vm.heap->collect(*self.thread);
  }
}

void Dispatcher::offer(Runner& self, Occasion occasion) {
  Runner& chosen = choose(occasion);
  if (&chosen == &self && (io_waiters_ == 0 || occasion == Occasion::Step)) return;
  chosen_ = &chosen;
  threading::yield(*self.thread);
}

Runner& Dispatcher::choose(Occasion occasion) {
  Runner& chosen = as_runner(
      strategy_->choose({occasion, *current_, ready_, candidates(occasion), steps_, check(), foreground_timers_ != 0}));
  const bool turn_is_over = &chosen != current_ || occasion >= Occasion::Yield;
  if (turn_is_over && observer_ != nullptr) observer_->turn_ended(*current_, occasion);
  if (turn_is_over || occasion == Occasion::Overdue) turn_end_ = strategy_->turn_end(chosen);
  return chosen;
}

Actors Dispatcher::candidates(Occasion occasion) {
  if (spinners_ == 0 || occasion == Occasion::Overdue || occasion == Occasion::Yield) return ready_;
  scratch_.clear();
  std::ranges::copy_if(ready_, std::back_inserter(scratch_), [&](const Actor* actor) { return !is_idle(actor); });
  // Spinning threads take turns, so that each sees the time pass.
  if (scratch_.empty()) scratch_.push_back(&next_in_turn(*current_, ready_));
  return scratch_;
}

void Dispatcher::add_ready(Runner& runner) {
  if (std::exchange(runner.is_ready, true)) return;
  ready_.insert(std::ranges::upper_bound(ready_, &runner, is_before), &runner);
  if (std::exchange(runner.awaits_io, false)) --io_waiters_;
  wants_asking_.store(true, std::memory_order_relaxed);
  ++transitions_;
  disturb_state();
}

void Dispatcher::ready(unsigned /*worker*/, Fiber& fiber, Readiness why) {
  Runner*& runner = fiber.policy_state<Runner*>();
  if (runner == nullptr) {
    runner = new Runner;
    runner->id = runners_++;
    runner->thread = &static_cast<Thread&>(fiber);
    if (!has_settled_) early_runners_.push_back(runner);
  }
  add_ready(*runner);
  // Only the strategy takes the worker from a thread: a request from the ticker comes at no particular step.
  if (why == Readiness::Preempted || why == Readiness::Displaced) chosen_ = runner;
  if (why == Readiness::Spawned) current_->has_just_spawned = true;
  if (observer_ != nullptr && !is_firing_ && (why == Readiness::Spawned || why == Readiness::Woken)) {
    observer_->woke(*current_, *runner);
  }
}

Fiber* Dispatcher::next(unsigned /*worker*/) {
  end_grant();
  // A worker polls descriptors when it finds nothing to run.
  has_polled_io_ = io_waiters_ != 0 && !has_polled_io_;
  if (has_polled_io_) return nullptr;
  if (chosen_ == nullptr) {
    const bool has_yielded = current_->is_ready;
    if (has_yielded) pass(kYieldNs);
    if (!await_ready()) return nullptr;
    chosen_ = has_yielded && ready_.size() == 1 ? current_ : &choose(has_yielded ? Occasion::Yield : Occasion::Stop);
  }
  io_checked_ns_ = 0;
  current_ = std::exchange(chosen_, nullptr);
  return current_->thread;
}

/// The clock skips what no thread would run in, unless one waits for the world outside, which keeps real time.
bool Dispatcher::await_ready() {
  pass(0);
  if (ready_.empty() && io_waiters_ != 0) {
    const int64_t real_ns = threading::now_ns();
    if (const int64_t checked_ns = std::exchange(io_checked_ns_, real_ns)) pass(real_ns - checked_ns);
  }
  if (ready_.empty() && foreground_timers_ != 0 && std::exchange(has_new_waiter_, false)) director_.goes_on();
  while (ready_.empty() && io_waiters_ == 0 && foreground_timers_ != 0) skip_to_next_timer();
  wants_asking_.store(!ready_.empty() || foreground_timers_ != 0, std::memory_order_relaxed);
  if (ready_.empty() && io_waiters_ == 0) director_.all_blocked();
  return !ready_.empty();
}

void Dispatcher::started(unsigned /*worker*/, Fiber& fiber) { add_ready(runner_of(fiber)); }

void Dispatcher::stopped(unsigned /*worker*/, Fiber& fiber, Stop why, int64_t /*ran_ns*/) {
  end_grant();
  ++pauses_;
  if (why != Stop::Parked && why != Stop::Finished) return;
  Runner& runner = runner_of(fiber);
  ready_.erase(std::ranges::lower_bound(ready_, &runner, is_before));
  runner.is_ready = false;
  runner.location = 0;
  runner.site = 0;
  ++transitions_;
  disturb_state();
  if (why == Stop::Parked) {
    has_new_waiter_ |= runner.due_ns == Runner::kNoTimer;
    runner.awaits_io = fiber.wait().reason == threading::WaitReason::Io;
    io_waiters_ += runner.awaits_io ? 1 : 0;
    return;
  }
  std::erase(early_runners_, &runner);
  ended_ = runner;
  ended_.thread = nullptr;
  current_ = &ended_;
  delete &runner;
}

size_t Dispatcher::choose_waiter(unsigned /*worker*/, std::span<Fiber* const> waiters) {
  scratch_.clear();
  for (Fiber* waiter : waiters) scratch_.push_back(&runner_of(*waiter));
  return strategy_->choose_waiter(*current_, ++current_->wakes, scratch_);
}

void Dispatcher::set_timer(Fiber& fiber, int64_t due_ns) {
  Runner& runner = runner_of(fiber);
  if (runner.is_service && fiber.background()) return;
  runner.due_ns = due_ns;
  timers_.emplace(Timer{due_ns, runner.id}, &runner);
  foreground_timers_ += fiber.background() ? 0 : 1;
  next_due_ns_ = timers_.begin()->first.first;
}

bool Dispatcher::cancel_timer(Fiber& fiber) {
  Runner& runner = runner_of(fiber);
  remove_timer(runner);
  return !std::exchange(runner.timed_out, false);
}

void Dispatcher::remove_timer(Runner& runner) {
  if (timers_.erase({std::exchange(runner.due_ns, Runner::kNoTimer), runner.id}) == 0) return;
  foreground_timers_ -= runner.thread->background() ? 0 : 1;
  next_due_ns_ = timers_.empty() ? INT64_MAX : timers_.begin()->first.first;
}

void Dispatcher::skip_to_next_timer() {
  const auto beyond = timers_.lower_bound({next_due_ns_ + kTimerSlackNs, 0});
  pass(std::max<int64_t>(std::prev(beyond)->first.first - now_ns_, 0));
}

void Dispatcher::fire_timers() {
  is_firing_ = true;
  while (next_due_ns_ <= now_ns_) {
    Runner& runner = *timers_.begin()->second;
    remove_timer(runner);
    // One that was woken first has not timed out, however long it then waits for its turn.
    if (runner.is_ready) continue;
    runner.timed_out = true;
    threading::unpark(*runner.thread, *runner.thread);
  }
  is_firing_ = false;
}

}  // namespace heddle::runtime
