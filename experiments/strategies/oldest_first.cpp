// A strategy for `heddle explore` as a plug-in: the oldest thread runs, but for one step in three, when any may.

#include "runtime/seeded/strategy.hpp"

namespace {

using namespace heddle::runtime;

class OldestFirst final : public Strategy {
 public:
  explicit OldestFirst(uint64_t seed) : random_(seed) {}

  const Actor& choose(const Choice& choice) override {
    const Actors actors = choice.candidates;
    return *actors[random_.below(3) == 0 ? random_.below(actors.size()) : 0];
  }

 private:
  heddle::threading::Random random_;
};

std::unique_ptr<Strategy> create(const StrategyContext& context) { return std::make_unique<OldestFirst>(context.seed); }

}  // namespace

HEDDLE_STRATEGY_PLUGIN("oldest-first", create);
