#include "runtime/seeded/strategies.hpp"

#include <array>

#include "threading/options/refuse.hpp"
#include "threading/options/specification.hpp"

namespace heddle::runtime {
namespace {

constexpr threading::PluginKind kPluginKind{"strategy", "heddle_strategy_plugin", "HEDDLE_STRATEGY_PLUGIN",
                                            kStrategyPluginVersion};

constexpr const StrategyInfo* kStrategies[] = {&kMixed, &kRandomWalk, &kPct, &kPartialOrderSampling,
                                               &kDelay, &kExhaustive};

const StrategyInfo& find_strategy(std::string_view name) {
  if (threading::is_plugin_path(name)) return threading::load_plugin<StrategyInfo>(name, kPluginKind);
  threading::Choices<const StrategyInfo*> choices;
  for (const StrategyInfo* strategy : kStrategies) choices.emplace_back(strategy->name, strategy);
  return *threading::choose(name, "strategy", choices);
}

}  // namespace

constinit const StrategyInfo kMixed{"mixed", "the others in turn (the default)"};

std::span<const StrategyInfo* const> strategies() { return kStrategies; }

std::unique_ptr<Strategy> ChosenStrategy::create(const StrategyContext& context) const {
  threading::Specification parsed("--strategy", specification);
  std::unique_ptr<Strategy> strategy = info->create != nullptr ? info->create(context) : nullptr;
  if (strategy == nullptr) threading::refuse("{} creates no strategy", parsed.name());
  parsed.offer(info->parameters, *strategy);
  parsed.apply();
  return strategy;
}

ChosenStrategy parse_strategy(std::string_view text) {
  const threading::Specification parsed("--strategy", text);
  ChosenStrategy chosen{&find_strategy(parsed.name()), std::string(text)};
  if (chosen.info->parameters.empty() && parsed.name() != text) {
    threading::refuse("the strategy {} takes no parameters", parsed.name());
  }
  struct alignas(4096) Memory {
    std::array<std::byte, kStrategyMemorySize> bytes;
  };
  if (!chosen.is_mixed()) chosen.create({.memory = std::make_unique<Memory>()->bytes});
  return chosen;
}

}  // namespace heddle::runtime
