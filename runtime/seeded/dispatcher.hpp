#pragma once

#include <atomic>
#include <map>
#include <utility>
#include <vector>

#include "runtime/seeded/director.hpp"
#include "threading/policy.hpp"

namespace heddle::runtime {

/// The scheduling policy of a seeded run. It runs one thread at a time, asks a strategy which, and keeps the clock.
///
/// Time is a function of the steps taken and never of who chose them, so the choices alone make a run repeat.
///
/// While it skims, it grants the running thread the steps before the next one at which anything is due, and the thread
/// counts them down by itself. A granted step has just the effect of `skim`, so a grant may be ended at any time.
class Dispatcher final : public threading::Policy {
 public:
  explicit Dispatcher(Director& director) : director_(director) {}

  static Runner& runner_of(threading::Fiber& fiber) { return *fiber.policy_state<Runner*>(); }

  /// Lets the other threads run until they wait, and takes them to be the library's.
  void settle(Runner& self);
  /// The clock first moves on by `delay_ns`, unless a timer is set.
  void follow(const Course& course, int64_t delay_ns);

  /// Before a step: these may switch and collect.
  void step(Runner& self, Interest interest) {
    end_grant();
    if (self.steps >= turn_end_) [[unlikely]] {
      offer(self, Occasion::Overdue);
    } else if (interest >= strategy_->least_interest && ready_.size() > 1) {
      offer(self, Occasion::Step);
    }
    count_step(self);
  }
  void spin(Runner& self);

  /// Whether accesses, monitors and back-edges are now only counted, by `skim`, which takes the place of those two.
  bool is_skimming() const { return steps_ >= look_end_; }
  void skim(Runner& self) {
    uint32_t& left = self.thread->compiled.steps_left;
    left != 0 ? static_cast<void>(--left) : skim_and_grant(self);
  }
  /// For a thread whose steps are no part of the schedule: they only add to `tally`. It must end when that changes.
  void grant(Thread& thread, uint32_t steps, uint64_t& tally);
  void end_grant() {
    if (grantee_ != nullptr) count_granted_steps();
  }

  bool wakes_spuriously(Runner& self) { return strategy_->wakes_spuriously(self, ++self.waits); }

  int64_t read_clock();

  /// A digest of memory, which comes back to an earlier value when the writes since then are undone.
  uint64_t state() const { return state_; }
  void change_state(uint64_t difference) { state_ ^= difference; }
  /// Something has changed that is not in the digest.
  void disturb_state() { state_ = threading::Random(state_).next(); }

  void add_to_check(uint64_t value) { check_ = (check_ ^ value ^ check_ >> 29) * 0x9e3779b97f4a7c15; }
  uint32_t check() const { return static_cast<uint32_t>(check_ >> 32); }

  uint32_t threads() const { return runners_; }
  uint64_t steps() const { return steps_; }
  /// Counts the times that a thread has blocked or been made ready.
  uint64_t transitions() const { return transitions_; }
  /// While this stays the same, no fiber has stopped and no step has collected.
  uint64_t pauses() const { return pauses_; }
  /// Whether timers were fired early, to keep a busy wait within the step limit.
  bool was_hurried() const { return was_hurried_; }
  const Runner& current() const { return *current_; }

 private:
  using Timer = std::pair<int64_t, uint32_t>;
  static constexpr int64_t kStepNs = 10;
  static constexpr uint64_t kStepsPerReview = 4096;

  Interests interests() const override;
  void ready(unsigned worker, threading::Fiber& fiber, threading::Readiness why) override;
  threading::Fiber* next(unsigned worker) override;
  bool has_ready(unsigned /*worker*/) const override { return wants_asking_.load(std::memory_order_relaxed); }
  void started(unsigned worker, threading::Fiber& fiber) override;
  void stopped(unsigned worker, threading::Fiber& fiber, threading::Stop why, int64_t ran_ns) override;
  size_t choose_waiter(unsigned worker, std::span<threading::Fiber* const> waiters) override;
  void set_timer(threading::Fiber& fiber, int64_t due_ns) override;
  bool cancel_timer(threading::Fiber& fiber) override;

  void count_step(Runner& self) {
    ++self.steps;
    pass(kStepNs);
    if (++steps_ % kStepsPerReview == 0) review(self);
  }
  void pass(int64_t duration_ns) {
    now_ns_ += duration_ns;
    if (now_ns_ >= next_due_ns_) fire_timers();
  }

  void skim_and_grant(Runner& self);
  void count_granted_steps();
  void offer(Runner& self, Occasion occasion);
  Runner& choose(Occasion occasion);
  Actors candidates(Occasion occasion);
  bool is_idle(const Actor* actor) const;
  bool await_ready();
  void pass_idle_time();
  void skip_to_next_timer();
  void fire_timers();
  void remove_timer(Runner& runner);
  void review(Runner& self);
  void add_ready(Runner& runner);

  Director& director_;
  RoundRobin round_robin_;
  Strategy* strategy_ = &round_robin_;
  Observer* observer_ = nullptr;
  uint64_t step_limit_ = UINT64_MAX;

  /// In order of id, the running thread among them.
  std::vector<const Actor*> ready_;
  std::vector<const Actor*> scratch_;
  Runner nobody_;
  Runner* current_ = &nobody_;
  /// What is left of the current thread once it has ended.
  Runner ended_;
  Runner* chosen_ = nullptr;
  std::vector<Runner*> early_runners_;
  bool has_settled_ = false;
  uint32_t runners_ = 0;
  size_t spinners_ = 0;
  size_t io_waiters_ = 0;
  bool has_polled_io_ = false;
  std::atomic<bool> wants_asking_ = false;

  uint64_t steps_ = 0;
  uint64_t turn_end_ = UINT64_MAX;
  /// The step at which the present close look ends.
  uint64_t look_end_ = UINT64_MAX;
  Thread* grantee_ = nullptr;
  uint32_t granted_ = 0;
  uint64_t* tally_ = nullptr;
  uint64_t transitions_ = 0;
  uint64_t pauses_ = 0;
  uint64_t state_ = 0;
  uint64_t reviewed_state_ = 0;
  uint64_t changed_at_step_ = 0;
  uint64_t check_ = 0;

  int64_t now_ns_ = 0;
  int64_t next_due_ns_ = INT64_MAX;
  std::map<Timer, Runner*> timers_;
  size_t foreground_timers_ = 0;
  /// A thread has begun to wait with no timer since the clock last skipped.
  bool has_new_waiter_ = false;
  bool is_firing_ = false;
  bool was_hurried_ = false;
  /// While every thread spins: the state of memory, and how much time has passed in it.
  uint64_t idle_state_ = 0;
  int64_t idle_ns_ = 0;
  /// The real time at which the wait for I/O was last looked at, or 0.
  int64_t io_checked_ns_ = 0;
};

}  // namespace heddle::runtime
