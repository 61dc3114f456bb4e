// The strategies that draw each schedule at random. Each also draws its own settings, so none needs tuning.

#include <algorithm>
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
    spurious_wakes_ = random_.below(4) == 0 ? 1 + random_.below(3) : 0;
  }

  const Actor& any_of(Actors actors) { return *actors[random_.below(actors.size())]; }

  /// The candidate with the highest priority, where one that has none yet draws it.
  const Actor& highest(Actors actors) {
    return **std::ranges::max_element(actors, {}, [&](const Actor* actor) { return priority(*actor); });
  }

  int64_t& priority(const Actor& actor) {
    while (priorities_.size() <= actor.id) priorities_.push_back(draw_priority());
    return priorities_[actor.id];
  }
  int64_t draw_priority() { return static_cast<int64_t>(random_.next() >> 1); }

  threading::Random random_;

 private:
  size_t choose_waiter(const Actor& /*waker*/, uint32_t /*ordinal*/, Actors waiters) override {
    return random_.below(waiters.size());
  }

  bool wakes_spuriously(const Actor& /*waiter*/, uint32_t /*ordinal*/) override {
    if (spurious_wakes_ == 0 || random_.below(2) == 0) return false;
    --spurious_wakes_;
    return true;
  }

  std::vector<int64_t> priorities_;
  size_t spurious_wakes_;
};

class RandomWalk final : public Sampling {
 public:
  explicit RandomWalk(const StrategyContext& context) : Sampling(context), stride_(size_t{1} << random_.below(6)) {}

 private:
  const Actor& choose(const Choice& choice) override {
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
    static constexpr int kDepths[] = {1, 2, 2, 2, 3, 3, 3, 4, 5, 8};
    const int depth = context.depth >= 0 ? context.depth : kDepths[random_.below(std::size(kDepths))];
    const uint64_t steps =
        least_interest == Interest::Contended ? context.contended_steps : context.synchronising_steps;
    for (int change = 1; change < depth; ++change) changes_.push_back(random_.below(steps + 1));
  }

 private:
  const Actor& choose(const Choice& choice) override {
    if (drops(choice.occasion)) priority(choice.current) = --lowest_;
    return highest(choice.candidates);
  }

  bool drops(Occasion occasion) {
    switch (occasion) {
      case Occasion::Step: return std::ranges::find(changes_, steps_++) != changes_.end();
      case Occasion::Yield: return random_.below(2) == 0;
      case Occasion::Stop: return false;
      default: return true;
    }
  }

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
  const Actor& choose(const Choice& choice) override {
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
  const Actor& choose(const Choice& choice) override {
    const Occasion occasion = choice.occasion;
    const bool is_held = occasion == Occasion::Step && holds(choice.current);
    // Those that are held go on in any order, and before those that only wait for them.
    if (is_held) priority(choice.current) = -draw_priority() / 2;
    if (occasion != Occasion::Step && occasion != Occasion::Stop) priority(choice.current) = --lowest_;
    const Actor& chosen = highest(choice.candidates);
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

template <typename Type>
std::unique_ptr<Strategy> create(const StrategyContext& context) {
  return std::make_unique<Type>(context);
}

}  // namespace

constinit const StrategyInfo kRandomWalk{"random", create<RandomWalk>};
constinit const StrategyInfo kDelay{"delay", create<Delay>};
constinit const StrategyInfo kPct{"pct", create<Pct>};
constinit const StrategyInfo kPartialOrderSampling{"pos", create<PartialOrderSampling>};

}  // namespace heddle::runtime
