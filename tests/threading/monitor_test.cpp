#include "threading/monitor.hpp"

#include <algorithm>

#include "tests/threading/fixture.hpp"
#include "threading/policies/catalog.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Monitors);

bool is_idle(Fiber& self, const Monitor& monitor) {
  bool idle = false;
  stop_the_world(self, Cause::Gc, [&] { idle = monitor.idle(); });
  return idle;
}

TEST_P(Monitors, ExcludeEachOther) {
  Monitor monitor;
  int counter = 0;
  run([&](TestFiber& self) {
    run_all(self, 16, [&](TestFiber& fiber, int) {
      for (int round = 0; round < 2000; ++round) {
        const MonitorGuard outer(fiber, monitor);
        const MonitorGuard inner(fiber, monitor);
        const int seen = counter;
        if (round % 64 == 0) yield(fiber);
        counter = seen + 1;
      }
    });
    EXPECT_TRUE(is_idle(self, monitor));
  });
  EXPECT_EQ(counter, 16 * 2000);
}

TEST_P(Monitors, AdoptedOwnerHoldsItToTheGivenDepth) {
  Monitor monitor;
  run([&](TestFiber& self) {
    TestFiber& contender = spawn([&](TestFiber& fiber) {
      monitor.adopt(self, 2);
      EXPECT_FALSE(monitor.try_enter(fiber));
      const MonitorGuard guard(fiber, monitor, WaitReason::ClassLoad);
      EXPECT_EQ(monitor.depth(), 1U);
    });
    await_reason(self, contender, WaitReason::ClassLoad);
    EXPECT_EQ(contender.wait().monitor, &monitor);
    monitor.exit(self);
    EXPECT_EQ(monitor.owner(), &self);
    monitor.exit(self);
    contender.join(self);
    EXPECT_EQ(monitor.owner(), nullptr);
  });
}

TEST_P(Monitors, OwnerThatReentersInALoopStarvesNobody) {
  Monitor monitor;
  bool done = false;
  run([&](TestFiber& self) {
    monitor.enter(self);
    TestFiber& other = spawn([&](TestFiber& fiber) {
      const MonitorGuard guard(fiber, monitor);
      done = true;
    });
    while (!done) {
      yield(self);
      monitor.exit(self);
      monitor.enter(self);
    }
    monitor.exit(self);
    other.join(self);
  });
  EXPECT_TRUE(done);
}

TEST_P(Monitors, NotifyIsFirstInFirstOutAndShowsAtOnce) {
  Monitor monitor;
  std::vector<int> order;
  run([&](TestFiber& self) {
    std::vector<TestFiber*> waiters;
    for (int index = 0; index < 4; ++index) {
      waiters.push_back(&spawn([&, index](TestFiber& fiber) {
        const MonitorGuard outer(fiber, monitor);
        const MonitorGuard inner(fiber, monitor);
        EXPECT_EQ(monitor.wait(fiber, Deadline::never(), true), WaitResult::Notified);
        EXPECT_EQ(monitor.depth(), 2U);
        EXPECT_EQ(fiber.wait().reason, WaitReason::None);
        order.push_back(index);
      }));
      await_reason(self, *waiters.back(), WaitReason::Notification);
      unpark(self, *waiters.back());
    }
    EXPECT_FALSE(is_idle(self, monitor));
    {
      const MonitorGuard guard(self, monitor);
      monitor.notify(self);
      EXPECT_EQ(waiters[0]->wait().reason, WaitReason::Monitor);
      EXPECT_EQ(waiters[1]->wait().reason, WaitReason::Notification);
      monitor.notify_all(self);
      EXPECT_EQ(waiters[3]->wait().reason, WaitReason::Monitor);
    }
    for (TestFiber* waiter : waiters) waiter->join(self);
    EXPECT_TRUE(is_idle(self, monitor));
  });
  EXPECT_EQ(order, (std::vector{0, 1, 2, 3}));
}

TEST_P(Monitors, WakeOrderCanBeNewestFirstOrThePolicys) {
  const auto order_under = [&](const char* specification) {
    parse_scheduler(specification, config);
    Monitor monitor;
    std::vector<int> order;
    run([&](TestFiber& self) {
      std::vector<TestFiber*> waiters;
      for (const int priority : {7, 9, 6}) {
        TestFiber& waiter = create([&, priority](TestFiber& fiber) {
          const MonitorGuard guard(fiber, monitor);
          monitor.wait(fiber, Deadline::never(), false);
          order.push_back(priority);
        });
        waiter.set_priority(priority);
        scheduler().spawn(waiter);
        await_reason(self, waiter, WaitReason::Notification);
        waiters.push_back(&waiter);
      }
      for (size_t woken = 0; woken < waiters.size(); ++woken) {
        monitor.enter(self);
        monitor.notify(self);
        monitor.exit(self);
        yield_until(self, [&] { return std::ranges::count_if(waiters, &TestFiber::done) > std::ptrdiff_t(woken); });
      }
    });
    return order;
  };
  EXPECT_EQ(order_under("steal:wake=lifo"), (std::vector{6, 9, 7}));
  EXPECT_EQ(order_under("priority"), (std::vector{9, 7, 6}));
  EXPECT_EQ(order_under("priority:wake=fifo"), (std::vector{7, 9, 6}));
}

TEST_P(Monitors, HandOffLetsNobodyBargeIn) {
  parse_scheduler("steal:monitor=handoff,spin=off", config);
  Monitor monitor;
  bool entered = false;
  run([&](TestFiber& self) {
    monitor.enter(self);
    TestFiber& other = spawn([&](TestFiber& fiber) {
      const MonitorGuard guard(fiber, monitor);
      entered = true;
    });
    yield_until(self, [&] { return other.control().park_state == ParkState::Parked; });
    monitor.exit(self);
    monitor.enter(self);
    EXPECT_TRUE(entered);
    monitor.exit(self);
    other.join(self);
  });
}

TEST_P(Monitors, WaitTimesOutAndIgnoresInterruptsIfAskedTo) {
  Monitor monitor;
  run([&](TestFiber& self) {
    const MonitorGuard guard(self, monitor);
    self.interrupt(self);
    EXPECT_EQ(monitor.wait(self, Deadline::never(), true), WaitResult::Interrupted);
    const Deadline deadline = Deadline::after(kMillisecond);
    EXPECT_EQ(monitor.wait(self, deadline, false), WaitResult::TimedOut);
    EXPECT_TRUE(deadline.expired());
    EXPECT_EQ(monitor.owner(), &self);
  });
}

TEST_P(Monitors, InterruptedWaiterQueuesForEntryAndLeavesTheNotifyToAnother) {
  Monitor monitor;
  const auto waiter_expecting = [&](WaitResult expected) {
    return [&, expected](TestFiber& fiber) {
      const MonitorGuard guard(fiber, monitor);
      EXPECT_EQ(monitor.wait(fiber, Deadline::never(), true), expected);
    };
  };
  run([&](TestFiber& self) {
    TestFiber& first = spawn(waiter_expecting(WaitResult::Interrupted));
    await_reason(self, first, WaitReason::Notification);
    TestFiber& second = spawn(waiter_expecting(WaitResult::Notified));
    await_reason(self, second, WaitReason::Notification);
    {
      const MonitorGuard guard(self, monitor);
      first.interrupt(self);
      await_reason(self, first, WaitReason::Monitor);
      monitor.notify(self);
      second.interrupt(self);
    }
    first.join(self);
    second.join(self);
  });
}

TEST_P(Monitors, NotifyIsNeverLostToATimeout) {
  Monitor monitor;
  constexpr int kRounds = 400;
  run([&](TestFiber& self) {
    for (int round = 0; round < kRounds; ++round) {
      WaitResult result = WaitResult::Interrupted;
      bool waiting = false;
      monitor.enter(self);
      TestFiber& waiter = spawn([&](TestFiber& fiber) {
        const MonitorGuard guard(fiber, monitor);
        waiting = true;
        monitor.notify(fiber);
        result = monitor.wait(fiber, Deadline::after(round * 100), true);
      });
      while (!waiting) monitor.wait(self, Deadline::never(), false);
      // Joins the wait set behind the timed waiter, so that exactly one of the two gets the notify below.
      TestFiber& notifier = spawn([&](TestFiber& fiber) {
        const MonitorGuard guard(fiber, monitor);
        monitor.notify(fiber);
        waiting = self.wait().reason == WaitReason::Notification;
        monitor.notify(fiber);
      });
      monitor.wait(self, Deadline::never(), false);
      monitor.exit(self);
      waiter.join(self);
      notifier.join(self);
      EXPECT_EQ(result, waiting ? WaitResult::Notified : WaitResult::TimedOut);
    }
  });
}

TEST_P(Monitors, BarrierOnSharedStacksTripsEveryPhase) {
  config.stack_pool_size = 3;
  constexpr int kParties = 24;
  Monitor monitor;
  int arrived = 0;
  int phase = 0;
  run([&](TestFiber& self) {
    run_all(self, kParties, [&](TestFiber& fiber, int index) {
      for (int round = 0; round < 200; ++round) {
        const MonitorGuard guard(fiber, monitor);
        if (++arrived == kParties) {
          arrived = 0;
          ++phase;
          monitor.notify_all(fiber);
        }
        while (phase == round) monitor.wait(fiber, index % 4 == 0 ? Deadline::after(5000) : Deadline::never(), true);
      }
    });
  });
  EXPECT_EQ(phase, 200);
}

}  // namespace
}  // namespace heddle::threading
