#pragma once

// Strategies that write a schedule down, and that follow one.

#include <functional>
#include <string>

#include "runtime/explore/schedule.hpp"
#include "runtime/seeded/strategy.hpp"

namespace heddle::runtime {

/// Writes down the choices of another strategy. After `fair_after` steps it ends the schedule and goes on by round
/// robin, as a replay does, so that a long run is a fair one and its file is short.
class Recording final : public Strategy {
 public:
  Recording(Strategy& inner, Schedule& schedule, uint64_t fair_after);

  /// Writes the last turn, when the run has ended.
  void close(const Actor& current, uint32_t check);

  /// If set, it is told of an answer that cannot be followed, and must not return.
  std::function<void(std::string_view how)> misled;

  bool was_cut() const { return was_cut_; }
  uint64_t step_choices() const { return step_choices_; }

 private:
  const Actor& choose(const Choice& choice) override;
  uint64_t turn_end(const Actor& actor) override { return inner_->turn_end(actor); }
  size_t choose_waiter(const Actor& waker, uint32_t ordinal, Actors waiters) override;
  bool wakes_spuriously(const Actor& waiter, uint32_t ordinal) override;

  Strategy* inner_;
  Schedule& schedule_;
  const uint64_t fair_after_;
  RoundRobin round_robin_;
  bool was_cut_ = false;
  uint64_t step_choices_ = 0;
};

/// Follows a schedule, and goes on by round robin after its last turn.
class Script : public Strategy {
 public:
  bool is_over() const { return turn_ >= schedule_.turns.size(); }

 protected:
  explicit Script(const Schedule& schedule);

  size_t choose_waiter(const Actor& waker, uint32_t ordinal, Actors waiters) override;
  bool wakes_spuriously(const Actor& waiter, uint32_t ordinal) override;
  const Turn& turn() const { return schedule_.turns[turn_]; }

  const Schedule& schedule_;
  size_t turn_ = 0;
  RoundRobin round_robin_;
};

/// For a replay.
class ExactScript final : public Script {
 public:
  /// `diverged` is told how the run differs, and must not return.
  ExactScript(const Schedule& schedule, std::function<void(std::string)> diverged)
      : Script(schedule), diverged_(std::move(diverged)) {}

  /// Checks that the run has ended where the schedule does.
  void close(const Actor& current, uint32_t check);

 private:
  const Actor& choose(const Choice& choice) override;
  uint64_t turn_end(const Actor& actor) override { return is_over() ? round_robin_.turn_end(actor) : turn().until; }
  void end_turn(const Actor& current, uint32_t check);
  void diverge(std::string_view how) const;

  std::function<void(std::string)> diverged_;
};

/// For a schedule that has been edited in order to shrink it. A turn that is not preempted lasts until its thread
/// stops by itself, and one that cannot be taken is passed over.
class LooseScript final : public Script {
 public:
  explicit LooseScript(const Schedule& schedule) : Script(schedule) {}

  /// How many turns had ended when the schedule ran out.
  size_t turns_taken() const { return turns_taken_; }

 private:
  const Actor& choose(const Choice& choice) override;
  uint64_t turn_end(const Actor& actor) override;

  size_t turns_taken_ = 0;
};

}  // namespace heddle::runtime
