#include "runtime/seeded/strategies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/seeded/tracker.hpp"
#include "threading/options/specification.hpp"

namespace heddle::runtime {
namespace {

constexpr threading::PluginKind kPluginKind{"strategy", "heddle_strategy_plugin", "HEDDLE_STRATEGY_PLUGIN",
                                            kStrategyPluginVersion};

void set_depth(std::string_view value, ChosenStrategy& chosen) {
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  if (value.empty() || value.size() > 3 || !std::ranges::all_of(value, is_digit)) {
    throw std::invalid_argument("expected a whole number from 0 to 999");
  }
  chosen.depth = std::stoi(std::string(value));
}

constexpr threading::Parameter<ChosenStrategy> kDepth[] = {{"depth", "N", {}, set_depth}};
constexpr threading::Parameter<ChosenStrategy> kBound[] = {{"bound", "N", {}, set_depth}};

/// Switches at about one synchronising step in eight, and after slices of any length. The library's waits and the
/// program's wake as they would in a plain run.
class Seeded final : public Director, Strategy {
 public:
  explicit Seeded(uint64_t seed) : seed_(seed), random_(~seed) {}

 private:
  Course begin(Thread& /*thread*/) override { return {seed_, this}; }
  bool skims() const override { return true; }

  const Actor& choose(const Choice& choice) override {
    if (choice.occasion == Occasion::Step && random_.below(8) != 0) return choice.current;
    return *choice.candidates[random_.below(choice.candidates.size())];
  }

  uint64_t turn_end(const Actor& actor) override { return actor.steps + 1 + random_.below(slice); }

  size_t choose_waiter(const Actor& /*waker*/, uint32_t /*ordinal*/, Actors waiters) override {
    return random_.below(waiters.size());
  }

  uint64_t seed_;
  threading::Random random_;
};

}  // namespace

Director& direct_by_seed(uint64_t seed) { return *new Seeded(seed); }

ChosenStrategy parse_strategy(std::string_view text) {
  threading::Specification specification("--strategy", text);
  const std::string_view name = specification.name();
  ChosenStrategy chosen;
  for (const StrategyInfo* info : {&kRandomWalk, &kPct, &kPartialOrderSampling, &kDelay, &kExhaustive}) {
    if (info->name == name) chosen.info = info;
  }
  if (threading::is_plugin_path(name)) {
    chosen.info = &threading::load_plugin<StrategyInfo>(name, kPluginKind);
    if (chosen.info->create == nullptr) throw std::invalid_argument(fmt::format("{} creates no strategy", name));
  } else if (chosen.info == nullptr && name != "mixed") {
    throw std::invalid_argument(fmt::format(
        "unknown strategy '{}': choose from mixed, random, pct, pos, delay and exhaustive, or give a plug-in's path",
        name));
  }
  if (chosen.info == &kExhaustive) specification.offer<ChosenStrategy>(kBound, chosen);
  if (chosen.info == &kPct || threading::is_plugin_path(name)) specification.offer<ChosenStrategy>(kDepth, chosen);
  specification.apply();
  return chosen;
}

}  // namespace heddle::runtime
