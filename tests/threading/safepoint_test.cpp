#include "threading/safepoint.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <thread>

#include "tests/threading/fixture.hpp"
#include "tests/threading/pipe.hpp"
#include "threading/native.hpp"
#include "threading/safepoint_record.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Safepoints);

TEST_P(Safepoints, SeeEveryFiberBetweenItsUpdates) {
  config.stack_pool_size = 4;
  constexpr int kFibers = 12;
  // Not atomic: each is odd only between two polls, and TSan checks that safepoints order the accesses.
  std::array<volatile int, kFibers> counters{};
  int operations = 0;
  run([&](TestFiber& self) {
    run_all(self, kFibers, [&](TestFiber& fiber, int index) {
      for (int round = 0; round < 3000; ++round) {
        for (int step = 0; step < 20; ++step) counters[index] = counters[index] + 1;
        poll(fiber);
        if (round % 7 == 0) const InNative native(fiber);
        if (round % 50 == 0) yield(fiber);
        if (round % 300 != 0) continue;
        stop_the_world(fiber, Cause::Gc, [&] {
          ++operations;
          for (const int counter : counters) EXPECT_EQ(counter % 20, 0);
        });
      }
    });
  });
  EXPECT_EQ(operations, kFibers * 10);
}

TEST_P(Safepoints, PassAFiberInNativeCodeAndHoldItOnItsReturn) {
  const Pipe pipe(0);
  std::atomic<bool> entered{false};
  std::atomic<bool> returning{false};
  std::atomic<bool> left{false};
  run([&](TestFiber& self) {
    TestFiber& caller = spawn([&](TestFiber& fiber) {
      {
        const InNative native(fiber);
        entered = true;
        EXPECT_TRUE(receive_byte(pipe[0]));
        returning = true;
      }
      left = true;
    });
    spin_until(self, entered);
    stop_the_world(self, Cause::Gc, [&] {
      EXPECT_TRUE(send_byte(pipe[1]));
      while (!returning) sched_yield();
      for (int round = 0; round < 20; ++round) sched_yield();
      EXPECT_FALSE(left);
    });
    caller.join(self);
  });
}

TEST_P(Safepoints, BackToBackStarveNobody) {
  std::atomic<bool> done{false};
  run([&](TestFiber& self) {
    TestFiber& other = spawn([&](TestFiber& fiber) {
      for (int round = 0; round < 5; ++round) yield(fiber);
      done = true;
    });
    for (; !done; poll(self)) stop_the_world(self, Cause::Periodic, [] {});
    other.join(self);
    EXPECT_TRUE(other.done());
  });
}

TEST_P(Safepoints, OperationMayPollSpawnCallOutAndThrow) {
  std::atomic<bool> ran{false};
  run([&](TestFiber& self) {
    const auto operation = [&] {
      spawn([&](TestFiber&) { ran = true; });
      while (self.worker().poll_limit() != 0) const InNative native(self);
      poll(self);
      EXPECT_FALSE(ran);
      throw std::runtime_error("out of memory");
    };
    EXPECT_THROW(stop_the_world(self, Cause::Gc, operation), std::runtime_error);
    spin_until(self, ran);
  });
}

TEST_P(Safepoints, IdleAndStoppedWorkersHelp) {
  std::atomic<bool> done{false};
  std::atomic<unsigned> helpers{0};
  run([&](TestFiber& self) {
    TestFiber& busy = spawn([&](TestFiber& fiber) { spin_until(fiber, done); });
    const auto meet = [&] {
      const Deadline patience = Deadline::after(20 * kMillisecond);
      while (helpers != config.workers - 1 && !patience.expired()) sched_yield();
    };
    const auto help = [&] {
      ++helpers;
      meet();
    };
    // A worker that is just starting, or falling asleep, may miss one offer.
    do {
      helpers = 0;
      stop_the_world(self, Cause::Gc, [&] { run_with_helpers(self, config.workers - 1, meet, help); });
    } while (helpers < config.workers - 1);
    EXPECT_EQ(helpers, config.workers - 1);
    done = true;
    busy.join(self);
  });
}

TEST_P(Safepoints, ShowOnlyTheFibersThatRan) {
  run([&](TestFiber& self) {
    std::atomic<int> turns{0};
    const auto sleeper = [&](TestFiber& fiber) {
      for (;; park(fiber)) ++turns;
    };
    const auto shown = [&](Fiber* kept) {
      std::set<Fiber*> fibers;
      stop_the_world(self, Cause::Gc, [&] {
        visit_fibers_that_ran(self, [&](Fiber& fiber) { return fibers.insert(&fiber), &fiber == kept; });
      });
      return fibers;
    };
    const auto await_quiet = [&](int wanted) {
      yield_until(self, [&] { return turns == wanted && shown(nullptr) == std::set<Fiber*>{&self}; });
    };
    TestFiber& first = spawn(sleeper);
    TestFiber& second = spawn(sleeper);
    EXPECT_EQ(shown(nullptr), (std::set<Fiber*>{&self, &first, &second}));
    await_quiet(2);

    unpark(self, second);
    yield_until(self, [&] { return turns == 3; });
    for (int round = 0; round < 3; ++round) EXPECT_EQ(shown(&second), (std::set<Fiber*>{&self, &second}));
    await_quiet(3);
  });
}

TEST_P(Safepoints, ComePeriodicallyWhenAsked) {
  config.safepoint_every_ns = 100 * kMicrosecond;
  const auto count = [&] {
    return scheduler().statistics().safepoints.by_cause[static_cast<size_t>(Cause::Periodic)].pause_ns.count();
  };
  run([&](TestFiber& self) {
    while (count() < 20) poll(self);
    while (count() < 40) sleep_for(self, kMillisecond);
  });
}

TEST(SafepointRecords, TellADescheduledWorkerFromABusyOne) {
  for (const bool sleeps : {true, false}) {
    SchedulerHooks hooks;
    std::optional<Scheduler> scheduler;
    std::atomic<bool> started{false};
    TestFiber late([&](TestFiber& self) {
      for (;; poll(self)) {
        started = true;
        if (sleeps) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
    });
    TestFiber requester([&](TestFiber& self) {
      spin_until(self, started);
      const auto has_seen_it = [&] {
        const SafepointStatistics seen = scheduler->statistics().safepoints;
        const auto is_late_one = [&](const SlowSafepoint& slow) {
          return slow.site.thread == "late" && slow.descheduled == sleeps;
        };
        return sleeps ? std::ranges::any_of(seen.slowest, is_late_one) : seen.descheduled < seen.count;
      };
      for (; !has_seen_it(); poll(self)) stop_the_world(self, Cause::Gc, [] {});
      scheduler->stop();
    });
    late.label = "late";
    scheduler.emplace(Config{.workers = 2, .statistics = true}, hooks);
    scheduler->spawn(late);
    scheduler->spawn(requester);
    scheduler->run();
    scheduler.reset();
  }
}

TEST(SafepointRecords, ReadAsOneLine) {
  const SafepointRecord record{.number = 7,
                               .cause = Cause::Gc,
                               .requester = 1,
                               .time_to_safepoint_ns = 9000,
                               .pause_ns = 20'500,
                               .arrivals = {{2, 300, 0}, {0, 8900, 8000}},
                               .phases = {{"roots", 1500}, {"trace", 10'000}},
                               .site = Site{.thread = "main", .method = "A.b", .stack = {"A.b(A:1)", "A.c(A:2)"}}};
  EXPECT_EQ(describe(record),
            "#7 gc by worker 1: reached 9.0us, pause 20.5us; arrivals worker 2 0.3us, worker 0 8.9us (descheduled "
            "8.0us); phases roots 1.5us, trace 10.0us; last \"main\" at A.b(A:1) < A.c(A:2)");
}

TEST(SafepointDeathTest, WaitingInsideTheOperationFailsLoudly) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto wait_inside = [] {
    SchedulerHooks hooks;
    TestFiber fiber([](TestFiber& self) { stop_the_world(self, Cause::Gc, [&] { park(self); }); });
    Scheduler scheduler({.workers = 1}, hooks);
    scheduler.spawn(fiber);
    scheduler.run();
  };
  EXPECT_DEATH(wait_inside(), "inside its own safepoint");
}

}  // namespace
}  // namespace heddle::threading
