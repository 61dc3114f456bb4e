#include "gc/sizing.hpp"

#include <gtest/gtest.h>

#include "tests/gc/mock_host.hpp"
#include "threading/clock.hpp"

namespace heddle::gc {
namespace {

Observation young(size_t allocated, size_t copied, int64_t pause_ns = 0) {
  return {.was_young = true, .allocated_bytes = allocated, .copied_bytes = copied, .pause_ns = pause_ns};
}

TEST(Sizing, AWholeHeapBudgetIsNeverLessThanTheLiveBytesOrLessAsTheyGrow) {
  const Config config = small_heap(8 * kGiB, "semispace");
  const auto policy = create_sizing(config);
  size_t previous = 0;
  for (size_t live = 0; live < kGiB; live += kMiB) {
    const size_t budget = policy->resize({.retained_bytes = live}).budget;
    ASSERT_GE(budget, std::max(live, previous));
    previous = budget;
  }
}

TEST(Sizing, FollowsTheRatioThatIsGiven) {
  const Config config = small_heap(8 * kGiB, "generational:ratio=0.5");
  EXPECT_EQ(create_sizing(config)->resize({.retained_bytes = kGiB}).whole_threshold, kGiB + kGiB / 2);
}

TEST(Sizing, TheNurseryGrowsWithItsSurvivorsAndShrinksAfterThem) {
  const Config config = small_heap(8 * kGiB, "generational");
  const auto policy = create_sizing(config);
  const size_t smallest = policy->resize({}).budget;
  size_t budget = smallest;
  for (int cycle = 0; cycle < 50; ++cycle) budget = policy->resize(young(budget, 4 * kMiB)).budget;
  EXPECT_GT(budget, 8 * smallest);
  for (int cycle = 0; cycle < 50; ++cycle) budget = policy->resize(young(budget, kKiB)).budget;
  EXPECT_EQ(budget, smallest);
}

TEST(Sizing, APauseGoalFindsTheNurseryThatMeetsIt) {
  const Config config = small_heap(8 * kGiB, "generational:pause=2ms");
  const auto policy = create_sizing(config);
  // A fifth survives, at a nanosecond for each byte.
  size_t budget = policy->resize({}).budget;
  for (int cycle = 0; cycle < 100; ++cycle) {
    budget = policy->resize(young(budget, budget / 5, static_cast<int64_t>(budget / 5))).budget;
  }
  EXPECT_LT(budget / 5, 2 * threading::kMillisecond);
  EXPECT_GT(budget / 5, threading::kMillisecond);
}

TEST(Sizing, OldDataThatMayHaveDiedIsLookedAtInTheEnd) {
  const Config config = small_heap(8 * kGiB, "generational");
  const auto policy = create_sizing(config);
  EXPECT_GT(policy->resize({.retained_bytes = kGiB}).whole_threshold, kGiB);
  const Observation much_later{.was_young = true, .retained_bytes = kGiB, .running_ns = 60 * threading::kSecond};
  EXPECT_LT(policy->resize(much_later).whole_threshold, kGiB);
}

}  // namespace
}  // namespace heddle::gc
