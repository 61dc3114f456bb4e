#include "runtime/explore/scripts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::runtime {
namespace {

/// How far past its end a turn that is not preempted may run, in a loose script.
constexpr uint64_t kLooseSlice = 20'000;

const Actor* find_actor(Actors actors, uint32_t id) {
  const auto found = std::ranges::find(actors, id, &Actor::id);
  return found != actors.end() ? *found : nullptr;
}

}  // namespace

Recording::Recording(Strategy& inner, Schedule& schedule, uint64_t fair_after)
    : inner_(&inner), schedule_(schedule), fair_after_(fair_after) {
  least_interest = inner.least_interest;
}

const Actor& Recording::choose(const Choice& choice) {
  if (was_cut_) return inner_->choose(choice);
  // A replay cannot tell a `Step` or a `Spin` at the end of a turn from `Overdue`, so it is never cut at those.
  if (choice.steps >= fair_after_ && choice.occasion >= Occasion::Overdue) {
    was_cut_ = true;
    inner_ = &round_robin_;
    least_interest = Interest::Never;
  }
  step_choices_ += choice.occasion == Occasion::Step ? 1 : 0;
  const Actor& chosen = inner_->choose(choice);
  const bool stays_ready = &chosen == &choice.current && choice.occasion != Occasion::Stop;
  if (misled && !stays_ready && std::ranges::find(choice.ready, &chosen) == choice.ready.end()) {
    misled("chose a thread that is not among those that are ready");
  }
  if (was_cut_ || &chosen != &choice.current || choice.occasion >= Occasion::Yield) {
    const bool is_preempted = choice.occasion == Occasion::Step || choice.occasion == Occasion::Overdue;
    schedule_.turns.push_back({choice.current.id, choice.current.steps, choice.check, is_preempted});
  }
  return chosen;
}

void Recording::close(const Actor& current, uint32_t check) {
  if (!was_cut_) schedule_.turns.push_back({current.id, current.steps, check});
}

size_t Recording::choose_waiter(const Actor& waker, uint32_t ordinal, Actors waiters) {
  const size_t chosen = inner_->choose_waiter(waker, ordinal, waiters);
  if (misled && chosen >= waiters.size())
    misled(fmt::format("chose waiter {} of {}, counting from 0", chosen, waiters.size()));
  if (chosen != 0 && chosen < waiters.size()) schedule_.wakes.push_back({waker.id, ordinal, waiters[chosen]->id});
  return chosen;
}

bool Recording::wakes_spuriously(const Actor& waiter, uint32_t ordinal) {
  if (!inner_->wakes_spuriously(waiter, ordinal)) return false;
  schedule_.spurious_wakes.push_back({waiter.id, ordinal});
  return true;
}

Script::Script(const Schedule& schedule) : schedule_(schedule) { least_interest = Interest::Never; }

size_t Script::choose_waiter(const Actor& waker, uint32_t ordinal, Actors waiters) {
  for (const Wake& wake : schedule_.wakes) {
    if (wake.thread != waker.id || wake.ordinal != ordinal) continue;
    return (std::ranges::find(waiters, wake.woken, &Actor::id) - waiters.begin()) % waiters.size();
  }
  return 0;
}

bool Script::wakes_spuriously(const Actor& waiter, uint32_t ordinal) {
  return std::ranges::any_of(schedule_.spurious_wakes, [&](const SpuriousWake& wake) {
    return wake.thread == waiter.id && wake.ordinal == ordinal;
  });
}

const Actor& ExactScript::choose(const Choice& choice) {
  if (!is_over()) {
    if (choice.occasion == Occasion::Spin) return choice.current;
    end_turn(choice.current, choice.check);
  }
  if (is_over()) return round_robin_.choose(choice);
  const Actor* next = find_actor(choice.ready, turn().thread);
  if (next == nullptr) diverge(fmt::format("thread {} should run next, but it cannot", turn().thread));
  return next != nullptr ? *next : choice.current;
}

void ExactScript::close(const Actor& current, uint32_t check) {
  if (!is_over()) end_turn(current, check);
  if (!is_over()) diverge("the run has ended before it");
}

void ExactScript::end_turn(const Actor& current, uint32_t check) {
  if (current.id != turn().thread)
    diverge(fmt::format("it is thread {}'s, but thread {} ran", turn().thread, current.id));
  if (current.steps != turn().until) {
    diverge(fmt::format("thread {} stopped after {} steps rather than {}", current.id, current.steps, turn().until));
  }
  if (turn().check.value_or(check) != check) {
    diverge(fmt::format("thread {} ran other code, or saw other values, than when it was recorded", current.id));
  }
  ++turn_;
}

void ExactScript::diverge(std::string_view how) const {
  diverged_(fmt::format("in turn {} of {}: {}", turn_ + 1, schedule_.turns.size(), how));
}

const Actor& LooseScript::choose(const Choice& choice) {
  if (is_over()) return round_robin_.choose(choice);
  if (choice.occasion == Occasion::Spin && choice.current.steps < turn().until &&
      find_actor(choice.candidates, choice.current.id) != nullptr) {
    return choice.current;
  }
  const Actor* next = nullptr;
  while (next == nullptr && ++turn_ < schedule_.turns.size()) {
    next = find_actor(choice.ready, turn().thread);
    if (next != nullptr && turn().is_preempted && next->steps >= turn().until) next = nullptr;
  }
  if (next == nullptr) next = &round_robin_.choose(choice);
  turns_taken_ += next != &choice.current || choice.occasion >= Occasion::Yield ? 1 : 0;
  return *next;
}

uint64_t LooseScript::turn_end(const Actor& actor) {
  if (is_over()) return actor.steps + kLooseSlice;
  return turn().is_preempted ? turn().until : std::max(turn().until, actor.steps) + kLooseSlice;
}

}  // namespace heddle::runtime
