#include "threading/statistics.hpp"

#include <algorithm>

#include "tests/threading/fixture.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Figures);

TEST_P(Figures, CountFibersAndSwitchesWhileTheyRun) {
  config.statistics = true;
  std::atomic<int> arrived{0};
  std::atomic<bool> all_arrived{false};
  run([&](TestFiber& self) {
    run_all(self, 12, [&](TestFiber& fiber, int) {
      EXPECT_GE(scheduler().statistics().threads.started, 2U);
      if (++arrived == 12) all_arrived = true;
      spin_until(fiber, all_arrived);
    });
    for (int round = 0; round < 300; ++round) spawn([](TestFiber&) {}).join(self);

    const ThreadStatistics threads = scheduler().statistics().threads;
    EXPECT_EQ(threads.started, 313U);
    EXPECT_EQ(threads.peak, 13U);
    EXPECT_GE(threads.switches, 313U);
    EXPECT_GE(threads.preemptions, 12 - config.workers);
    EXPECT_EQ(threads.run_queue_wait_ns.count(), threads.switches);
    EXPECT_TRUE(config.workers > 1 || threads.steals == 0);
  });
}

TEST_P(Figures, CountEverySafepointAndKeepTheSlowest) {
  config.statistics = true;
  run([&](TestFiber& self) {
    self.name = "main";
    for (int round = 0; round < 30; ++round) stop_the_world(self, round < 20 ? Cause::Gc : Cause::ThreadDump, [] {});

    const SafepointStatistics figures = scheduler().statistics().safepoints;
    EXPECT_EQ(figures.count, 30U);
    EXPECT_EQ(figures.all.pause_ns.count(), 30U);
    EXPECT_EQ(figures.by_cause[static_cast<size_t>(Cause::Gc)].time_to_safepoint_ns.count(), 20U);
    EXPECT_GE(figures.all.pause_ns.max(), figures.all.time_to_safepoint_ns.max());
    ASSERT_EQ(figures.slowest.size(), SafepointStatistics::kSlowestKept);
    EXPECT_TRUE(std::ranges::is_sorted(figures.slowest, std::greater{}, &SlowSafepoint::time_to_safepoint_ns));
    EXPECT_EQ(figures.slowest[0].time_to_safepoint_ns, figures.all.time_to_safepoint_ns.max());
    EXPECT_EQ(figures.slowest[0].site.thread, "main");
    EXPECT_STREQ(name_of(Cause::Gc), "gc");
  });
}

TEST_P(Figures, BlameTheFiberThatWasLastToStop) {
  config.statistics = true;
  config.slice_ns = 0;
  const bool parallel = config.workers > 1;
  std::atomic<bool> started{false};
  std::atomic<bool> done{false};
  run([&](TestFiber& self) {
    self.name = "main";
    spawn([&](TestFiber& fiber) {
      fiber.name = "laggard";
      started = true;
      spin_until(fiber, done);
    });
    while (parallel && !started) sched_yield();
    stop_the_world(self, Cause::Gc, [] {});
    done = true;
    EXPECT_EQ(scheduler().statistics().safepoints.slowest.at(0).site.thread, parallel ? "laggard" : "main");
    EXPECT_EQ(scheduler().statistics().threads.steals, parallel ? 1U : 0U);
  });
}

TEST(Distributions, AreZeroWhenEmpty) {
  const Distribution empty;
  EXPECT_EQ(empty.count() + empty.max() + empty.percentile(0.5) + empty.mean(), 0);
}

TEST(Distributions, PercentilesAreCloseAndNeverLow) {
  Distribution odd;
  Distribution all;
  for (int64_t value = 1; value <= 100'000; ++value) (value % 2 != 0 ? odd : all).record(value);
  all.merge(odd);
  EXPECT_EQ(all.count(), 100'000U);
  EXPECT_DOUBLE_EQ(all.mean(), 50'000.5);
  EXPECT_EQ(all.percentile(1), 100'000);
  for (const int64_t rank : {25, 50'000, 90'000, 99'000, 99'900}) {
    EXPECT_GE(all.percentile(rank / 1e5), rank);
    EXPECT_LE(all.percentile(rank / 1e5), rank + rank / 32);
  }
}

TEST(Distributions, HoldTheExtremes) {
  Distribution distribution;
  distribution.record(-5);
  distribution.record(INT64_MAX);
  EXPECT_EQ(distribution.percentile(0.5), 0);
  EXPECT_EQ(distribution.percentile(0.99), INT64_MAX);
  EXPECT_EQ(distribution.max(), INT64_MAX);
}

}  // namespace
}  // namespace heddle::threading
