#include "threading/statistics.hpp"

#include <algorithm>

#include "tests/threading/fixture.hpp"
#include "threading/events.hpp"
#include "threading/internal/thread_figures.hpp"
#include "threading/monitor.hpp"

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
    self.label = "main";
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
    self.label = "main";
    spawn([&](TestFiber& fiber) {
      fiber.label = "laggard";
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

TEST_P(Figures, SplitEachFibersTimeByWhatItDid) {
  config.statistics = true;
  Monitor monitor;
  run([&](TestFiber& self) {
    monitor.enter(self);
    TestFiber& subject = spawn([&](TestFiber& fiber) {
      fiber.label = "subject";
      refresh_name(fiber);
      const MonitorGuard guard(fiber, monitor);
    });
    const auto times = [&] {
      const std::vector<ThreadTimes> all = scheduler().statistics().threads.busiest;
      return *std::ranges::find(all, "subject", &ThreadTimes::name);
    };
    yield_until(self, [&] { return subject.control().park_state == ParkState::Parked; });
    const ThreadTimes before = times();
    sleep_for(self, 3 * kMillisecond);
    monitor.exit(self);
    subject.join(self);
    EXPECT_EQ(times().id, 2U);
    EXPECT_GE(times().in(Activity::Blocked), before.in(Activity::Blocked) + 3 * kMillisecond);
    EXPECT_GT(times().in(Activity::Running), before.in(Activity::Running));
    EXPECT_EQ(times().in(Activity::Waiting), 0);

    const ThreadStatistics threads = scheduler().statistics().threads;
    ASSERT_EQ(threads.utilisation.size(), config.workers);
    EXPECT_GT(*std::ranges::max_element(threads.utilisation), 0);
    EXPECT_LE(*std::ranges::max_element(threads.utilisation), 1);
  });
}

TEST_P(Figures, RankContentionOverAllWorkers) {
  config.statistics = true;
  run([&](TestFiber& self) {
    run_all(self, 60, [&](TestFiber& fiber, int index) {
      const int key = index % 20;
      record_contention(fiber, key, key, [&](Contention& entry) { entry.monitor = std::to_string(key); });
    });
    const std::vector<Contention> worst = scheduler().statistics().threads.most_contended;
    ASSERT_EQ(worst.size(), ThreadStatistics::kMostContendedKept);
    EXPECT_EQ(std::tie(worst[0].monitor, worst[0].count, worst[0].blocked_ns, worst[0].longest_ns),
              std::tuple("19", 3U, 57, 19));
  });
}

TEST(ThreadSums, GiveJainsIndexAndListOnlyTheBusiest) {
  const auto report = [](int fibers, auto times_of) {
    std::array<ThreadFigures, 2> halves;
    for (int id = 0; id < fibers; ++id) halves[id % 2].add({static_cast<uint64_t>(id), "", times_of(id)});
    halves[0].merge(halves[1]);
    ThreadStatistics statistics;
    halves[0].report(statistics);
    return statistics;
  };
  using Times = std::array<int64_t, kActivityCount>;
  EXPECT_DOUBLE_EQ(report(4, [](int id) { return id == 0 ? Times{100, 0} : Times{0, 100}; }).fairness, 0.25);
  const ThreadStatistics many = report(10'000, [](int id) { return Times{id, 3 * id, 0, 7}; });
  EXPECT_NEAR(many.fairness, 1, 1e-9);
  EXPECT_EQ(many.times_ns[0].count(), 10'000U);
  ASSERT_EQ(many.busiest.size(), ThreadStatistics::kListed);
  EXPECT_EQ(many.busiest.front().id, 9'999U);
  EXPECT_EQ(many.busiest.back().id, 10'000 - ThreadStatistics::kListed);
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
