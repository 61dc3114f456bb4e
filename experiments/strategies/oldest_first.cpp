// A strategy for `heddle explore` as a plug-in: the oldest thread runs, but for one step in a few, when any may.

#include "runtime/seeded/strategy.hpp"

namespace {

using namespace heddle::runtime;

class OldestFirst final : public Strategy {
 public:
  explicit OldestFirst(const StrategyContext& context) : random_(context.seed) {}

  const Actor& choose(const Choice& choice) override {
    const Actors actors = choice.candidates;
    return *actors[random_.below(stride) == 0 ? random_.below(actors.size()) : 0];
  }

  unsigned stride = 3;

 private:
  heddle::threading::Random random_;
};

constexpr StrategyParameter kParameters[] = {{"stride", "N", "any thread may run at one step in N (3)",
                                              set_count<OldestFirst, &OldestFirst::stride, 1, 1'000'000'000>}};

}  // namespace

HEDDLE_STRATEGY_PLUGIN("oldest-first", "the oldest thread, but for one step in a few", create_strategy<OldestFirst>,
                       kParameters);
