#include "runtime/stepper/steering.hpp"

#include <algorithm>
#include <utility>

namespace heddle::runtime {
namespace {

const Actor* find_actor(Actors actors, std::optional<uint32_t> id) {
  const auto found = std::ranges::find_if(actors, [&](const Actor* actor) { return actor->id == id; });
  return found != actors.end() ? *found : nullptr;
}

}  // namespace

Steering::Steering(const Schedule& script, std::function<void(std::string)> diverged, Listener listener)
    : script_(script, std::move(diverged)), listener_(std::move(listener)), follows_script_(!script.turns.empty()) {
  // A thread may be picked before any step.
  least_interest = Interest::None;
}

void Steering::pick(uint32_t id) {
  picked_ = id;
  leave_script();
}

const Actor& Steering::choose(const Choice& choice) {
  const Actor* next = &propose(choice);
  if (next == &choice.current) return *next;
  proposed_ = next->id;
  listener_(choice, *next);
  proposed_.reset();
  turn_start_ = choice.steps;
  return picked_ ? propose(choice) : *next;
}

const Actor& Steering::propose(const Choice& choice) {
  // A script expects to be asked only when a turn may be over.
  if (follows_script_) return choice.occasion == Occasion::Step ? choice.current : script().choose(choice);
  if (const Actor* picked = find_actor(choice.ready, std::exchange(picked_, std::nullopt))) return *picked;
  if (const Actor* kept = find_actor(choice.candidates, stepped)) return *kept;
  const bool may_go_on = choice.occasion == Occasion::Step || choice.occasion == Occasion::Overdue;
  return may_go_on && choice.steps - turn_start_ < slice ? choice.current
                                                         : next_in_turn(choice.current, choice.candidates);
}

uint64_t Steering::turn_end(const Actor& actor) { return follows_script_ ? script().turn_end(actor) : UINT64_MAX; }

size_t Steering::choose_waiter(const Actor& waker, uint32_t ordinal, Actors waiters) {
  return follows_script_ ? script().choose_waiter(waker, ordinal, waiters) : 0;
}

bool Steering::wakes_spuriously(const Actor& waiter, uint32_t ordinal) {
  return follows_script_ && script().wakes_spuriously(waiter, ordinal);
}

}  // namespace heddle::runtime
