// A worker's verdict on its own use, on a clock that the tests move.

#include "threading/internal/payoff.hpp"

#include <gtest/gtest.h>

namespace heddle::threading {
namespace {

class PayoffTest : public testing::Test {
 protected:
  /// The others make `runs_per_us` while this worker idles, and then it steals.
  void idle_and_steal(uint32_t runs_per_us) {
    payoff.went_idle(reading);
    pass(100, 0, 100 * runs_per_us);
    payoff.found_work(reading, true);
  }

  void pass(int64_t microseconds, uint32_t own_runs, uint32_t other_runs) {
    reading = {reading.now_ns + microseconds * kMicrosecond, reading.own_runs + own_runs,
               reading.other_runs + other_runs};
  }

  /// Works until a review is due, and returns the verdict.
  bool works_well(int64_t microseconds, uint32_t own_runs, uint32_t other_runs) {
    while (!payoff.is_review_due(reading.own_runs)) payoff.note_move(3);
    pass(microseconds, own_runs, other_runs);
    return payoff.review(reading);
  }

  /// Goes idle, and returns the microseconds until it may steal.
  int64_t rest() {
    payoff.went_idle(reading);
    int64_t waited = 0;
    for (; !payoff.may_steal(reading.now_ns); ++waited) pass(1, 0, 0);
    payoff.found_work(reading, true);
    return waited;
  }

  Payoff payoff;
  Payoff::Reading reading{kSecond, UINT32_MAX - 50, UINT32_MAX - 50};
};

TEST_F(PayoffTest, FibersThatMoveAllTheTimeNeverPay) {
  idle_and_steal(1);
  EXPECT_FALSE(works_well(60, 1000, 1000));
  EXPECT_EQ(payoff.partner(), 3U);
}

TEST_F(PayoffTest, FibersThatSeldomMoveAlwaysDo) {
  idle_and_steal(10);
  EXPECT_TRUE(works_well(10'000, 200, 200));
}

TEST_F(PayoffTest, InBetweenTheWorkerMustAddToTheRuns) {
  idle_and_steal(2);
  EXPECT_TRUE(works_well(500, 900, 900));
  EXPECT_FALSE(works_well(500, 550, 550));
}

TEST_F(PayoffTest, TheWorkerThatMakesMostRunsStays) {
  idle_and_steal(4);
  EXPECT_FALSE(works_well(500, 1500, 500));
  EXPECT_TRUE(works_well(500, 1500, 500));
}

TEST_F(PayoffTest, SpinningIsNoProgress) {
  idle_and_steal(0);
  for (int turn = 0; turn < 1000; ++turn) payoff.note_spin();
  EXPECT_FALSE(works_well(100, 1000, 0));
}

TEST_F(PayoffTest, AnOldMeasureOfTheOthersIsTakenAgain) {
  idle_and_steal(2);
  EXPECT_TRUE(works_well(100'000, 200, 200));
  EXPECT_FALSE(works_well(500, 900, 900));
}

TEST_F(PayoffTest, ShortPeriodsAreJudgedTogether) {
  idle_and_steal(1);
  int64_t rested = 0;
  for (int period = 0; period < 20; ++period) {
    payoff.note_move(1);
    pass(6, 3, 3);
    rested += rest();
    EXPECT_TRUE(period >= 5 || rested == 0);
  }
  EXPECT_GT(rested, 0);
}

TEST_F(PayoffTest, AWorkerThatIsWarnedOffLooksSeldomForAWhile) {
  idle_and_steal(10);
  EXPECT_FALSE(works_well(100, 128, 0));
  Payoff robbed;
  robbed.warn_off(payoff);
  EXPECT_TRUE(robbed.may_steal(reading.now_ns));
  EXPECT_FALSE(robbed.may_steal(reading.now_ns + 100 * kMicrosecond));
  EXPECT_TRUE(robbed.may_steal(reading.now_ns + kSecond));
  EXPECT_TRUE(robbed.may_steal(reading.now_ns + kSecond + 100 * kMicrosecond));
}

TEST_F(PayoffTest, RestsGrowWithRepeatedWasteAndEndWithUsefulWork) {
  idle_and_steal(10);
  std::vector<int64_t> rests;
  while (rests.size() < 12) {
    works_well(100, 128, 128);
    rests.push_back(rest());
  }
  EXPECT_LT(rests.front(), 200);
  EXPECT_GT(rests.back(), 20 * 100);
  EXPECT_LT(rests.back(), 10'000);
  pass(5000, 1, 1);
  EXPECT_EQ(rest(), 0);
}

}  // namespace
}  // namespace heddle::threading
