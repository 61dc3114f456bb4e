#pragma once

#include <optional>

#include "runtime/explore/scripts.hpp"

namespace heddle::runtime {

/// The stepper's strategy. It follows a script until a thread is picked by hand. After that, or with no script, it
/// stays with the thread that is being stepped for as long as that can run, and otherwise gives each its turn.
class Steering final : public Strategy {
 public:
  /// Told before another thread runs. It may `pick` a different one.
  using Listener = std::function<void(const Choice& choice, const Actor& next)>;

  Steering(const Schedule& script, std::function<void(std::string)> diverged, Listener listener);

  std::optional<uint32_t> stepped;

  bool follows_script() const { return follows_script_; }
  void leave_script() { follows_script_ = false; }
  /// That thread takes the next step.
  void pick(uint32_t id);
  /// The thread that will run when the prompt is left, unless another is picked.
  uint32_t next_to_run(uint32_t current) const { return picked_.value_or(proposed_.value_or(current)); }

 private:
  const Actor& choose(const Choice& choice) override;
  uint64_t turn_end(const Actor& actor) override;
  size_t choose_waiter(const Actor& waker, uint32_t ordinal, Actors waiters) override;
  bool wakes_spuriously(const Actor& waiter, uint32_t ordinal) override;
  const Actor& propose(const Choice& choice);
  Strategy& script() { return script_; }

  ExactScript script_;
  Listener listener_;
  bool follows_script_;
  std::optional<uint32_t> picked_;
  std::optional<uint32_t> proposed_;
  uint64_t turn_start_ = 0;
};

}  // namespace heddle::runtime
