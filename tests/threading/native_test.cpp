#include "threading/native.hpp"

#include <cerrno>
#include <latch>
#include <stdexcept>
#include <thread>

#include "tests/threading/fixture.hpp"
#include "tests/threading/pipe.hpp"
#include "threading/monitor.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(NativeCode);

thread_local int foreign_state = 0;

TEST_P(NativeCode, BlockedCallsGiveUpTheirWorkers) {
  constexpr int kFibers = 12;
  std::latch together(kFibers);
  std::atomic<int> reports{0};
  on_all_blocked = [&] { ++reports; };
  run([&](TestFiber& self) {
    run_all(self, kFibers, [&](TestFiber& fiber, int index) {
      const Pinned pinned(fiber);
      {
        const InNative native(fiber);
        together.arrive_and_wait();
        errno = index;
      }
      EXPECT_EQ(errno, index);
    });
  });
  EXPECT_EQ(reports, 0);
}

TEST_P(NativeCode, PinnedFibersKeepTheirThreadAndErrno) {
  Monitor monitor;
  run([&](TestFiber& self) {
    run_all(self, 16, [&](TestFiber& fiber, int index) {
      yield(fiber);
      const Pinned pinned(fiber);
      const pid_t thread = gettid();
      for (int round = 0; round < 50; ++round) {
        const Pinned nested(fiber);
        errno = index;
        if (round % 10 == 0) sleep_for(fiber, 100 * kMicrosecond);
        const MonitorGuard guard(fiber, monitor);
        yield(fiber);
        ASSERT_EQ(errno, index);
        ASSERT_EQ(gettid(), thread);
      }
    });
  });
}

TEST_P(NativeCode, BoundFibersHaveThreadLocalsOfTheirOwn) {
  std::atomic<int> finished{0};
  const auto use_state = [](Fiber& self, int value) {
    EXPECT_EQ(std::exchange(foreign_state, value), 0);
    for (int round = 0; round < 20; ++round) {
      yield(self);
      if (round % 5 == 0) sleep_for(self, 100 * kMicrosecond);
      ASSERT_EQ(foreign_state, value);
    }
  };
  run([&](TestFiber& self) {
    TestFiber& unbound = spawn([&](TestFiber& fiber) {
      for (; finished < 8; sleep_for(fiber, 100 * kMicrosecond)) {
        const Pinned pinned(fiber);
        EXPECT_EQ(foreign_state, 0);
      }
    });
    for (int batch = 0; batch < 2; ++batch) {
      run_all(self, 4, [&](TestFiber& fiber, int index) {
        call_bound(fiber, [&] { use_state(fiber, index + 1); });
        ++finished;
      });
    }
    unbound.join(self);
  });
}

TEST_P(NativeCode, BindingWhilePinnedKeepsTheThread) {
  run([&](TestFiber& self) {
    run_all(self, 3, [&](TestFiber& fiber, int) {
      const pid_t thread = gettid();
      {
        const Pinned pinned(fiber);
        bind_to_os_thread(fiber);
      }
      for (int round = 0; round < 10; ++round) {
        sleep_for(fiber, 100 * kMicrosecond);
        call_bound(fiber, [&] { EXPECT_EQ(gettid(), thread); });
      }
    });
  });
}

TEST_P(NativeCode, BoundCallLendsItsSharedStack) {
  config.stack_pool_size = 1;
  constexpr int kFibers = 12;
  std::latch together(kFibers);
  std::atomic<int> started{0};
  run([&](TestFiber& self) {
    run_all(self, kFibers, [&](TestFiber& fiber, int index) {
      fiber.host_bytes = 1;
      *fiber.host_frames_base() = static_cast<std::byte>(index);
      ++started;
      yield_until(fiber, [&] { return started == kFibers; });
      call_bound(fiber, [&] {
        TestFiber& caller = fiber;
        std::latch& latch = together;
        const auto mark = static_cast<std::byte>(index);
        const InNative native(caller);
        latch.arrive_and_wait();
        const OutOfNative callback(caller);
        call_bound(caller, [&] { yield(caller); });
        EXPECT_FALSE(caller.native_stack_low());
        EXPECT_EQ(*caller.host_frames_base(), mark);
      });
      EXPECT_EQ(*fiber.host_frames_base(), static_cast<std::byte>(index));
      EXPECT_THROW(call_bound(fiber, [] { throw std::runtime_error("from a callback"); }), std::runtime_error);
    });
  });
}

TEST_P(NativeCode, AttachedThreadsRunAsFibers) {
  constexpr int kThreads = 3;
  Monitor monitor;
  int counter = 0;
  std::latch together(kThreads);
  Scheduler& running = scheduler();
  const auto foreign = [&] {
    TestFiber& self = create();
    const pid_t thread = gettid();
    running.attach(self);
    {
      const InNative native(self);
      together.arrive_and_wait();
      for (int round = 0; round < 20; ++round) {
        const OutOfNative call(self);
        const MonitorGuard guard(self, monitor);
        spawn([&](TestFiber&) { ++counter; }).join(self);
        stop_the_world(self, Cause::Gc, [] {});
        EXPECT_TRUE(current_fiber() == &self && gettid() == thread && !self.native_stack_low());
      }
    }
    running.detach(self);
    EXPECT_TRUE(self.done());
    EXPECT_EQ(current_fiber(), nullptr);
  };
  running.start();
  std::array<std::thread, kThreads> threads;
  for (std::thread& thread : threads) thread = std::thread(foreign);
  for (std::thread& thread : threads) thread.join();
  shut_down();
  EXPECT_EQ(counter, kThreads * 20);
}

}  // namespace
}  // namespace heddle::threading
