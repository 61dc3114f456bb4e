#pragma once

#include <string_view>

#include "runtime/seeded/strategy.hpp"

namespace heddle::runtime {

extern const StrategyInfo kRandomWalk;
extern const StrategyInfo kPct;
extern const StrategyInfo kPartialOrderSampling;
extern const StrategyInfo kDelay;
extern const StrategyInfo kExhaustive;

inline constexpr int kDefaultPreemptionBound = 2;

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
  /// Null for the default, which mixes them.
  const StrategyInfo* info = nullptr;
  int depth = -1;
};

/// Reads the argument of `--strategy`. Throws std::invalid_argument, naming the cause.
ChosenStrategy parse_strategy(std::string_view text);

}  // namespace heddle::runtime
