#include "threading/scheduler.hpp"

#include <csignal>
#include <latch>
#include <new>
#include <set>
#include <stdexcept>
#include <thread>

#include "tests/threading/fixture.hpp"
#include "threading/reuse.hpp"
#include "threading/semaphore.hpp"
#include "threading/spin_wait.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Scheduling);

TEST_P(Scheduling, EveryFiberRunsOnce) {
  std::array<int, 300> runs{};
  run([&](TestFiber& self) {
    run_all(self, runs.size(), [&](TestFiber& fiber, int index) {
      EXPECT_EQ(current_fiber(), &fiber);
      ++runs[index];
    });
  });
  for (const int count : runs) EXPECT_EQ(count, 1);
  EXPECT_EQ(current_fiber(), nullptr);
}

TEST_P(Scheduling, AllWorkersRunAtOnce) {
  // The latch blocks OS threads, so it opens only if each fiber has one.
  std::latch together(config.workers);
  std::vector<unsigned> indices(config.workers);
  run([&](TestFiber& self) {
    run_all(self, config.workers, [&](TestFiber& fiber, int index) {
      indices[index] = fiber.worker().index();
      together.arrive_and_wait();
    });
  });
  EXPECT_EQ(std::set(indices.begin(), indices.end()).size(), config.workers);
}

TEST_P(Scheduling, PermitIsKeptButDoesNotAddUp) {
  run([&](TestFiber& self) {
    unpark(self, self);
    unpark(self, self);
    EXPECT_EQ(park(self), WakeCause::Unparked);
    EXPECT_EQ(park(self, Deadline::after(kMillisecond)), WakeCause::TimedOut);
  });
}

TEST_P(Scheduling, NoWakeUpIsLostInRingsOfHandOffs) {
  constexpr int kSize = 40;
  constexpr int kLaps = 300;
  constexpr int kTokens = 4;
  std::array<std::atomic<int>, kSize> tokens{};
  std::array<TestFiber*, kSize> ring{};
  for (int index = 0; index < kSize; ++index) {
    tokens[index] = index % (kSize / kTokens) == 0 ? 1 : 0;
    ring[index] = &create([&, index](TestFiber& self) {
      for (int lap = 0; lap < kLaps; ++lap) {
        while (tokens[index] <= lap) park(self);
        ++tokens[(index + 1) % kSize];
        unpark(self, *ring[(index + 1) % kSize]);
      }
    });
  }
  run([&](TestFiber& self) {
    for (TestFiber* fiber : ring) scheduler().spawn(*fiber);
    for (TestFiber* fiber : ring) fiber->join(self);
  });
  EXPECT_EQ(tokens.back(), kLaps);
}

TEST_P(Scheduling, YieldLetsOthersRun) {
  config.slice_ns = 0;
  std::atomic<int> turn{0};
  run([&](TestFiber& self) {
    run_all(self, 2, [&](TestFiber& fiber, int index) {
      for (int round = 0; round < 100; ++round, ++turn) yield_until(fiber, [&] { return turn % 2 == index; });
    });
  });
  EXPECT_EQ(turn, 200);
}

TEST_P(Scheduling, SpinWaitLetsTheAwaitedFiberRun) {
  config.slice_ns = 0;
  std::atomic<int> turn{0};
  run([&](TestFiber& self) {
    run_all(self, 2, [&](TestFiber& fiber, int index) {
      for (int round = 0; round < 50; ++round, ++turn) {
        while (turn % 2 != index) spin_wait(fiber);
      }
    });
  });
  EXPECT_EQ(turn, 100);
}

TEST_P(Scheduling, GracePeriodLastsWhileAnotherFiberRunsWithoutAPoll) {
  std::atomic<bool> holding{false};
  std::atomic<bool> released{config.workers == 1};
  run([&](TestFiber& self) {
    TestFiber& holder = spawn([&](TestFiber&) {
      for (holding = true; !released;) sched_yield();
    });
    while (!holding && !released) sched_yield();
    GracePeriod grace;
    grace.begin(self);
    EXPECT_EQ(grace.has_ended(self), config.workers == 1);
    released = true;
    holder.join(self);
    yield_until(self, [&] { return grace.has_ended(self); });
  });
}

TEST_P(Scheduling, SpinnersStarveNobody) {
  std::atomic<int> arrived{0};
  std::atomic<bool> all_arrived{false};
  run([&](TestFiber& self) {
    run_all(self, 12, [&](TestFiber& fiber, int) {
      if (++arrived == 12) all_arrived = true;
      spin_until(fiber, all_arrived);
    });
  });
  EXPECT_EQ(arrived, 12);
}

TEST_P(Scheduling, PingPongThatNeverPollsStarvesNobody) {
  std::atomic<bool> done{false};
  std::array<TestFiber*, 2> pair{};
  for (const int index : {0, 1}) {
    pair[index] = &create([&, index](TestFiber& self) {
      for (; !done; park(self)) unpark(self, *pair[1 - index]);
      unpark(self, *pair[1 - index]);
    });
  }
  run([&](TestFiber& self) {
    for (TestFiber* fiber : pair) scheduler().spawn(*fiber);
    for (int round = 0; round < 3; ++round) yield(self);
    done = true;
    for (TestFiber* fiber : pair) fiber->join(self);
    EXPECT_TRUE(pair[0]->done());
  });
}

TEST_P(Scheduling, TimersFireWhileAllWorkersComputeWithoutSlices) {
  config.slice_ns = 0;
  std::atomic<bool> woke{false};
  run([&](TestFiber& self) {
    for (unsigned index = 0; index < config.workers; ++index) spawn([&](TestFiber& fiber) { spin_until(fiber, woke); });
    const Deadline deadline = Deadline::after(5 * kMillisecond);
    EXPECT_EQ(park(self, deadline), WakeCause::TimedOut);
    EXPECT_TRUE(deadline.expired());
    woke = true;
  });
}

TEST_P(Scheduling, TimersAreNeitherEarlyNorLostAmongCancelledOnes) {
  run([&](TestFiber& self) {
    run_all(self, 200, [&](TestFiber& fiber, int index) {
      if (index % 2 == 0) {
        TestFiber& sleeper = spawn([](TestFiber& child) {
          EXPECT_TRUE(
              wait_until(child, WaitReason::Sleep, Deadline::after(INT64_MAX), [&] { return child.interrupted(); }));
        });
        yield(fiber);
        sleeper.interrupt(fiber);
        sleeper.join(fiber);
      }
      const Deadline deadline = Deadline::after(index * 37 % 100 * 50 * kMicrosecond);
      EXPECT_FALSE(wait_until(fiber, WaitReason::Sleep, deadline, [] { return false; }));
      EXPECT_TRUE(deadline.expired());
    });
  });
}

TEST_P(Scheduling, WaitRecordLastsForTheWholeWait) {
  run([&](TestFiber& self) {
    TestFiber& waiter = spawn([&](TestFiber& fiber) {
      const auto interrupted = [&] { return fiber.interrupted(); };
      wait_until(fiber, WaitReason::ClassInit, Deadline::after(INT64_MAX), interrupted, &self);
    });
    await_reason(self, waiter, WaitReason::ClassInit);
    for (int round = 0; round < 50; ++round) {
      unpark(self, waiter);
      yield(self);
      const WaitRecord record = waiter.wait();
      EXPECT_TRUE(record.reason == WaitReason::ClassInit && record.timed && record.owner == &self && !record.monitor);
    }
    waiter.interrupt(self);
    waiter.join(self);
    unpark(self, waiter);
    EXPECT_EQ(waiter.wait().reason, WaitReason::None);
  });
}

TEST_P(Scheduling, OtherThreadsSpawnAndUnpark) {
  constexpr int kRounds = 200;
  std::atomic<int> asked{0};
  std::atomic<int> answered{0};
  scheduler().start();
  TestFiber& fiber = spawn([&](TestFiber& self) {
    for (; answered < kRounds; ++answered) {
      while (asked == answered) park(self);
    }
  });
  while (asked < kRounds) {
    ++asked;
    scheduler().unpark(fiber);
    while (answered < asked) std::this_thread::yield();
  }
  shut_down();
  EXPECT_EQ(answered, kRounds);
}

TEST_P(Scheduling, StopAbandonsRunningAndParkedFibers) {
  const std::atomic<bool> never{false};
  TestFiber& spinner = create([&](TestFiber& self) { spin_until(self, never); });
  TestFiber& sleeper = create([](TestFiber& self) { sleep_for(self, INT64_MAX); });
  run([&](TestFiber& self) {
    scheduler().spawn(spinner);
    scheduler().spawn(sleeper);
    await_reason(self, sleeper, WaitReason::Sleep);
  });
  EXPECT_FALSE(spinner.done() || sleeper.done());
}

TEST_P(Scheduling, AllBlockedIsReportedOncePerHang) {
  std::atomic<int> reports{0};
  std::atomic<bool> slept{false};
  std::atomic<int> rescues{0};
  TestFiber* stuck = nullptr;
  TestFiber& service = create([&](TestFiber& self) {
    for (int hang = 1; hang <= 2; ++hang) {
      wait_until(self, WaitReason::Service, Deadline::after(INT64_MAX), [&] { return reports >= hang; });
      EXPECT_TRUE(slept);
      // Everything blocks again here, but only a background fiber has run.
      for (int round = 0; round < 3; ++round) sleep_for(self, kMillisecond);
      EXPECT_EQ(reports, hang);
      ++rescues;
      unpark(self, *stuck);
    }
  });
  service.set_background(true);
  Scheduler& running = scheduler();
  on_all_blocked = [&] {
    ++reports;
    running.unpark(service);
  };
  run([&](TestFiber& self) {
    stuck = &self;
    scheduler().spawn(service);
    sleep_for(self, 5 * kMillisecond);
    slept = true;
    wait_until(self, WaitReason::Park, Deadline::never(), [&] { return rescues == 2; });
  });
  EXPECT_EQ(reports, 2);
}

TEST_P(Scheduling, SignalHandlerWakesAFiber) {
  static std::atomic<Semaphore*> target;
  Semaphore semaphore(scheduler());
  target = &semaphore;
  const auto previous = std::signal(SIGUSR1, [](int) { target.load()->post(); });
  std::atomic<int> received{0};
  scheduler().start();
  TestFiber& dispatcher = spawn([&](TestFiber& self) {
    for (; received < 3; ++received) semaphore.wait(self);
  });
  while (dispatcher.wait().reason != WaitReason::Service) std::this_thread::yield();
  for (int count = 0; count < 3; ++count) std::raise(SIGUSR1);
  while (!dispatcher.done()) std::this_thread::yield();
  shut_down();
  std::signal(SIGUSR1, previous);
  EXPECT_EQ(received, 3);
}

TEST_P(Scheduling, WorkersHaveASignalStack) {
  run([&](TestFiber& self) {
    run_all(self, 20, [](TestFiber&, int) {
      stack_t stack{};
      sigaltstack(nullptr, &stack);
      EXPECT_EQ(stack.ss_flags & SS_DISABLE, 0);
    });
  });
}

TEST(SchedulerConfig, ImpossibleValuesAreRefused) {
  SchedulerHooks hooks;
  EXPECT_THROW(Scheduler({.workers = 0}, hooks), std::invalid_argument);
  EXPECT_THROW(Scheduler({.native_stack_size = 1}, hooks), std::invalid_argument);
  EXPECT_THROW(Scheduler({.slice_ns = -1}, hooks), std::invalid_argument);
  EXPECT_THROW(Scheduler({.stack_pool_size = 0}, hooks), std::invalid_argument);
  EXPECT_THROW(Scheduler({.stack_size = SIZE_MAX}, hooks), std::bad_alloc);
  TestFiber fiber;
  EXPECT_THROW(Scheduler({}, hooks).spawn(fiber, SIZE_MAX), std::bad_alloc);
}

TEST(Deadlines, Saturate) {
  EXPECT_FALSE(Deadline::after(INT64_MAX).is_never());
  EXPECT_FALSE(Deadline::after(INT64_MAX).expired());
  EXPECT_TRUE(Deadline::after(INT64_MIN).expired());
  EXPECT_FALSE(Deadline::never().expired());
}

}  // namespace
}  // namespace heddle::threading
