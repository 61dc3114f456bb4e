#pragma once

// All that a strategy needs, whether it is built in or not. docs/explore.md walks through one.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "threading/options/parameter.hpp"
#include "threading/options/plugin_library.hpp"
#include "threading/options/quantities.hpp"
#include "threading/random.hpp"

namespace heddle::runtime {

/// A thread, as a strategy sees it.
struct Actor {
  /// Threads are numbered as they start.
  uint32_t id = 0;
  /// How many steps it has taken.
  uint64_t steps = 0;
  /// Stands for the memory or the monitor that its next step touches, or is 0 if that is not known.
  uint64_t location = 0;
  bool writes = false;
  /// Stands for the instruction of that step.
  uint32_t site = 0;
  /// The same for the one by which it last entered a monitor.
  uint32_t lock_site = 0;
};

using Actors = std::span<const Actor* const>;

/// How likely a switch before a step is to matter.
enum class Interest : uint8_t {
  None,
  Synchronising,  ///< a lock, a volatile or atomic access, or a call that leaves the VM
  Contended,      ///< seen to race with another thread's step, whether it synchronises or not
  Never,          ///< above every step's
};

enum class Occasion : uint8_t {
  Step,     ///< before a step of enough interest
  Spin,     ///< in a loop that has gone round with no change to memory
  Overdue,  ///< at `Strategy::turn_end`
  Yield,    ///< The turn is over, though the same thread may have the next.
  Stop,     ///< The thread has blocked or ended.
};

struct Choice {
  Occasion occasion;
  const Actor& current;
  /// Those that can run, in order of id, and those of them that are worth running: spinning threads are left out.
  Actors ready;
  Actors candidates;
  /// Of all threads so far.
  uint64_t steps;
  /// A digest of what the program has done so far.
  uint32_t check;
  /// Some thread is in a sleep or a timed wait.
  bool has_timers;
};

/// Makes the choices of one run. No method may block, and none but `finish` is called after the program has ended.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// The thread that takes the next step: one of `choice.ready`.
  virtual const Actor& choose(const Choice& choice) = 0;

  /// The count of its own steps at which the thread that was just chosen is `Overdue`.
  virtual uint64_t turn_end(const Actor& actor) { return actor.steps + slice; }

  /// The index of the thread that a monitor wakes, on `notify` or on exit. There are at least two, oldest first.
  /// `ordinal` counts the occasions of this kind that the thread has had, from 1.
  virtual size_t choose_waiter(const Actor& /*waker*/, uint32_t /*ordinal*/, Actors /*waiters*/) { return 0; }
  virtual bool wakes_spuriously(const Actor& /*waiter*/, uint32_t /*ordinal*/) { return false; }

  /// Returns whether there is no schedule left to try. `was_cut` says that a fair schedule took over a long run.
  virtual bool finish(bool /*was_cut*/) { return false; }

  Interest least_interest = Interest::Synchronising;
  uint64_t slice = 2000;
};

struct StrategyContext {
  uint64_t seed = 0;
  /// About how many `Step` choices a run has, with `least_interest` at `Synchronising` and at `Contended`.
  uint64_t synchronising_steps = 0;
  uint64_t contended_steps = 0;
  /// Of the shortest run that has ended, or 0.
  uint64_t run_steps = 0;
  /// The only memory that lasts from one run to the next, aligned to a page. Its first page is zero at first, and
  /// again whenever more of the program's steps have become interesting.
  std::span<std::byte> memory;
};

inline constexpr size_t kStrategyMemorySize = size_t{4} << 20;

using StrategyParameter = threading::Parameter<Strategy>;

struct StrategyInfo {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Strategy> (*create)(const StrategyContext& context) = nullptr;
  /// They are applied to each new strategy before any other call. One more is made, and dropped, to check them.
  std::span<const StrategyParameter> parameters = {};
  /// It works through the schedules in order, so it runs in one process, and every run has the same seed.
  bool is_systematic = false;
};

/// For `StrategyInfo::create`.
template <typename Type>
std::unique_ptr<Strategy> create_strategy(const StrategyContext& context) {
  return std::make_unique<Type>(context);
}

/// For `StrategyParameter::apply`: stores a whole number from `kLeast` to `kMost` in that member.
template <typename Type, auto kMember, unsigned kLeast, unsigned kMost>
void set_count(std::string_view value, Strategy& strategy) {
  static_cast<Type&>(strategy).*kMember = threading::parse_count(value, kLeast, kMost);
}

/// The thread after `current` in order of id, and round again.
inline const Actor& next_in_turn(const Actor& current, Actors actors) {
  for (const Actor* actor : actors) {
    if (actor->id > current.id) return *actor;
  }
  return *actors.front();
}

/// Runs each thread until it blocks, yields, spins or has had its slice. A schedule goes on so past its last turn.
class RoundRobin final : public Strategy {
 public:
  RoundRobin() { least_interest = Interest::Never; }
  const Actor& choose(const Choice& choice) override { return next_in_turn(choice.current, choice.ready); }
};

inline constexpr unsigned kStrategyPluginVersion = 2;

}  // namespace heddle::runtime

/// Makes a shared library a plug-in. The arguments initialise its `StrategyInfo`.
#define HEDDLE_STRATEGY_PLUGIN(...)                                                                        \
  extern "C" [[gnu::visibility("default")]] const heddle::threading::Plugin<heddle::runtime::StrategyInfo> \
      heddle_strategy_plugin {                                                                             \
    heddle::runtime::kStrategyPluginVersion, { __VA_ARGS__ }                                               \
  }
