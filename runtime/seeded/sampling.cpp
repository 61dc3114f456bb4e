// The strategies that draw each schedule at random. Each also draws its own settings, so none needs tuning.

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/seeded/strategies.hpp"

namespace heddle::runtime {
namespace {

class Sampling : public Strategy {
 protected:
  explicit Sampling(const StrategyContext& context) : random_(context.seed) {
    // Until races have been seen, only the synchronising steps are known.
    if (context.contended_steps != 0 && random_.below(4) != 0) least_interest = Interest::Contended;
    // Short slices get past loops that wait, and long ones let a thread run far ahead.
    slice = random_.below(4) != 0 ? 2'000 : 50'000;
    if (context.run_steps > slice && random_.below(3) == 0) whole_run_ = context.run_steps;
    spurious_wakes_ = random_.below(4) == 0 ? 1 + random_.below(3) : 0;
    wakes_own_kind_ = random_.below(3) == 0;
  }

  virtual const Actor& pick(const Choice& choice) = 0;

  const Actor& any_of(Actors actors) { return *actors[random_.below(actors.size())]; }

  /// The candidate with the highest priority, where one that has none yet draws it.
  const Actor& highest(Actors actors) {
    return **std::ranges::max_element(actors, {}, [&](const Actor* actor) { return priority(*actor); });
  }

  /// The same where only the current thread's priority may have changed, which spares most steps the search.
  const Actor& highest(const Choice& choice, bool has_changed) {
    const size_t count = choice.candidates.size();
    const bool is_same = std::exchange(candidate_count_, count) == count && count == choice.ready.size();
    return is_same && !has_changed && choice.occasion == Occasion::Step ? choice.current : highest(choice.candidates);
  }

  int64_t& priority(const Actor& actor) {
    while (priorities_.size() <= actor.id) priorities_.push_back(draw_priority());
    return priorities_[actor.id];
  }
  int64_t draw_priority() { return static_cast<int64_t>(random_.next() >> 1); }

  threading::Random random_;

 private:
  const Actor& choose(const Choice& choice) final {
    has_timers_ = choice.has_timers;
    return pick(choice);
  }

  /// Steps that race may lie a long computation apart. But a thread that is kept waiting so long might cause a timeout.
  uint64_t turn_end(const Actor& actor) final {
    return actor.steps + (has_timers_ ? slice : std::max(slice, whole_run_));
  }

  size_t choose_waiter(const Actor& waker, uint32_t /*ordinal*/, Actors waiters) override {
    const size_t drawn = random_.below(waiters.size());
    // A producer that wakes a producer loses the signal, and a deadlock may take many such losses in a row.
    for (size_t i = 0; wakes_own_kind_ && i < waiters.size(); ++i) {
      const size_t index = (drawn + i) % waiters.size();
      if (waiters[index]->lock_site == waker.lock_site) return index;
    }
    return drawn;
  }

  bool wakes_spuriously(const Actor& /*waiter*/, uint32_t /*ordinal*/) override {
    if (spurious_wakes_ == 0 || random_.below(2) == 0) return false;
    --spurious_wakes_;
    return true;
  }

  std::vector<int64_t> priorities_;
  size_t spurious_wakes_;
  bool wakes_own_kind_;
  uint64_t whole_run_ = 0;
  bool has_timers_ = true;
  size_t candidate_count_ = 0;
};

class RandomWalk final : public Sampling {
 public:
  explicit RandomWalk(const StrategyContext& context) : Sampling(context), stride_(size_t{1} << random_.below(6)) {}

 private:
  const Actor& pick(const Choice& choice) override {
    const bool stays = choice.occasion == Occasion::Step && random_.below(stride_) != 0;
    return stays ? choice.current : any_of(choice.candidates);
  }

  /// One step in so many is a choice.
  size_t stride_;
};

/// Probabilistic concurrency testing: the thread of highest priority runs, and at `depth - 1` steps, drawn beforehand,
/// the running thread drops to the lowest.
class Pct final : public Sampling {
 public:
  explicit Pct(const StrategyContext& context) : Sampling(context) {
    static constexpr unsigned kDepths[] = {1, 2, 2, 2, 3, 3, 3, 4, 5, 8};
    depth = kDepths[random_.below(std::size(kDepths))];
    expected_steps_ = least_interest == Interest::Contended ? context.contended_steps : context.synchronising_steps;
  }

  unsigned depth;

 private:
  const Actor& pick(const Choice& choice) override {
    while (changes_.size() + 1 < depth) changes_.push_back(random_.below(expected_steps_ + 1));
    const bool is_dropped = drops(choice.occasion);
    if (is_dropped) priority(choice.current) = --lowest_;
    return highest(choice, is_dropped);
  }

  bool drops(Occasion occasion) {
    switch (occasion) {
      case Occasion::Step: return std::ranges::find(changes_, steps_++) != changes_.end();
      case Occasion::Yield: return random_.below(2) == 0;
      case Occasion::Stop: return false;
      default: return true;
    }
  }

  uint64_t expected_steps_;
  std::vector<uint64_t> changes_;
  uint64_t steps_ = 0;
  int64_t lowest_ = 0;
};

/// Partial-order sampling: each thread's next step has a priority, which is drawn again when a step that conflicts with
/// it is taken. So the orders of conflicting steps are sampled about evenly, however many others lie between them.
class PartialOrderSampling final : public Sampling {
 public:
  explicit PartialOrderSampling(const StrategyContext& context) : Sampling(context) {}

 private:
  const Actor& pick(const Choice& choice) override {
    const Actor& chosen = highest(choice.candidates);
    for (const Actor* other : choice.ready) {
      const bool conflicts =
          other->location == chosen.location && other->location != 0 && (other->writes || chosen.writes);
      if (other == &chosen || conflicts) priority(*other) = draw_priority();
    }
    return chosen;
  }
};

/// Draws some of the program's instructions, and holds back every thread that comes to one until no other can run.
/// That opens one window in all the threads that run the same code, however many they are.
class Delay final : public Sampling {
 public:
  explicit Delay(const StrategyContext& context)
      : Sampling(context),
        rarity_(size_t{2} << random_.below(5)),
        salt_(random_.next()),
        counts_(random_.below(3) == 0) {}

 private:
  const Actor& pick(const Choice& choice) override {
    const Occasion occasion = choice.occasion;
    const bool is_held = occasion == Occasion::Step && holds(choice.current);
    // Those that are held go on in any order, and before those that only wait for them.
    if (is_held) priority(choice.current) = -draw_priority() / 2;
    if (occasion != Occasion::Step && occasion != Occasion::Stop) priority(choice.current) = --lowest_;
    const Actor& chosen = highest(choice, is_held);
    if (priority(chosen) < 0 && priority(chosen) > kLowest) priority(chosen) = draw_priority();
    return chosen;
  }

  /// One instruction in the library serves many callers, which their threads' counts of steps tell apart.
  bool holds(const Actor& actor) const {
    return threading::Random(salt_ + actor.site + (counts_ ? actor.steps << 32 : 0)).below(rarity_) == 0;
  }

  static constexpr int64_t kLowest = INT64_MIN / 2;

  size_t rarity_;
  uint64_t salt_;
  bool counts_;
  int64_t lowest_ = kLowest;
};

constexpr StrategyParameter kPctParameters[] = {
    {"depth", "N", "priorities change at N - 1 steps (default: drawn)", set_count<Pct, &Pct::depth, 1, 999>}};

}  // namespace

constinit const StrategyInfo kRandomWalk{"random", "a random walk", create_strategy<RandomWalk>};
constinit const StrategyInfo kPct{"pct", "random priorities, which change at a few random steps", create_strategy<Pct>,
                                  kPctParameters};
constinit const StrategyInfo kPartialOrderSampling{"pos", "the orders of conflicting steps, about evenly",
                                                   create_strategy<PartialOrderSampling>};
constinit const StrategyInfo kDelay{"delay", "hold back every thread at a few random instructions",
                                    create_strategy<Delay>};

}  // namespace heddle::runtime
