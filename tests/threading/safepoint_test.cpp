#include "threading/safepoint.hpp"

#include <stdexcept>

#include "tests/threading/fixture.hpp"
#include "tests/threading/pipe.hpp"
#include "threading/native.hpp"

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
