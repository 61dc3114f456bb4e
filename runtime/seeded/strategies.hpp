#pragma once

#include <string>
#include <string_view>

#include "runtime/seeded/strategy.hpp"

namespace heddle::runtime {

/// It creates none: a search chooses among the others for each schedule.
extern const StrategyInfo kMixed;
extern const StrategyInfo kRandomWalk;
extern const StrategyInfo kPct;
extern const StrategyInfo kPartialOrderSampling;
extern const StrategyInfo kDelay;
extern const StrategyInfo kExhaustive;

/// Every built-in one, the default first.
std::span<const StrategyInfo* const> strategies();

/// How far the exhaustive strategy has come, given its memory.
struct Coverage {
  /// Every schedule with fewer preemptions than this has been run.
  uint32_t finished_bounds = 0;
  /// No schedule has more.
  bool is_whole = false;
  /// Some runs were too long to search to their end.
  bool was_cut = false;
};
Coverage coverage_of(std::span<std::byte> memory);

struct ChosenStrategy {
  const StrategyInfo* info = &kMixed;
  /// The argument of `--strategy`.
  std::string specification;

  bool is_mixed() const { return info == &kMixed; }
  /// With its parameters set. Throws std::invalid_argument, naming the cause.
  std::unique_ptr<Strategy> create(const StrategyContext& context) const;
};

/// Reads the argument of `--strategy`. Throws std::invalid_argument, naming the cause.
ChosenStrategy parse_strategy(std::string_view text);

}  // namespace heddle::runtime
