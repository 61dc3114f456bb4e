#include <algorithm>
#include <cstring>
#include <set>
#include <stdexcept>

#include "tests/threading/fixture.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Stacks);

[[gnu::noinline]] size_t descend_until_low(Fiber& self) {
  if (self.native_stack_low()) return self.host_frames_base() - static_cast<std::byte*>(__builtin_frame_address(0));
  const volatile size_t depth = descend_until_low(self);
  return depth;
}

TEST_P(Stacks, LayoutMatchesTheConfiguration) {
  config.stack_size = 100'000;
  config.native_stack_size = 256 << 10;
  const auto check = [&](TestFiber& self, size_t host_size) {
    EXPECT_EQ(self.host_frames_limit(), self.host_frames_base() + host_size);
    std::memset(self.host_frames_base(), 1, host_size + kHostFramesReserve);
    const uintptr_t limit = self.worker().poll_limit();
    EXPECT_TRUE(limit == 0 || limit == reinterpret_cast<uintptr_t>(self.host_frames_limit()));
    // Within a page for the rounding of the size, and another for the frames above this one.
    EXPECT_NEAR(descend_until_low(self), config.native_stack_size + host_size - kNativeStackReserve, 2 * 4096);
  };
  run([&](TestFiber& self) {
    spawn([&](TestFiber& fiber) { check(fiber, config.stack_size); }).join(self);
    spawn([&](TestFiber& fiber) { check(fiber, 3 << 20); }, 3 << 20).join(self);
  });
}

TEST_P(Stacks, FinishedFibersPassTheirStackOn) {
  std::set<std::byte*> bases;
  run([&](TestFiber& self) {
    for (int round = 0; round < 300; ++round) {
      spawn([&](TestFiber& fiber) { bases.insert(fiber.host_frames_base()); }).join(self);
    }
  });
  EXPECT_LE(bases.size(), 17 * config.workers);
}

TEST_P(Stacks, PackedFramesComeBackWhenViewedOrRun) {
  config.stack_pool_size = 2;
  constexpr int kFibers = 50;
  constexpr size_t kWords = 200;
  std::atomic<int> parked{0};
  std::atomic<bool> released{false};
  run([&](TestFiber& self) {
    std::vector<TestFiber*> fibers;
    fibers.reserve(kFibers);
    for (int index = 0; index < kFibers; ++index) {
      fibers.push_back(&spawn([&, index](TestFiber& fiber) {
        fiber.host_bytes = kWords * sizeof(int);
        auto* words = reinterpret_cast<int*>(fiber.host_frames_base());
        std::fill_n(words, kWords, -1);
        words[index] = index;
        ++parked;
        wait_until(fiber, WaitReason::Park, Deadline::never(), [&] { return released.load(); });
        EXPECT_EQ(words[index], index + 1);
        EXPECT_EQ(std::count(words, words + kWords, -1), kWords - 1);
      }));
    }
    yield_until(self, [&] { return parked == kFibers; });
    stop_the_world(self, Cause::Gc, [&] {
      int packed = 0;
      for (TestFiber* fiber : fibers) pack_stack(*fiber);
      for (int index = 0; index < kFibers; ++index) {
        ++fibers[index]->view(reinterpret_cast<int*>(fibers[index]->host_frames_base()))[index];
        pack_stack(*fibers[index]);
        packed += fibers[index]->control().is_packed ? 1 : 0;
      }
      EXPECT_GT(packed, kFibers / 2);
    });
    released = true;
    for (TestFiber* fiber : fibers) unpark(self, *fiber);
    for (TestFiber* fiber : fibers) fiber->join(self);
  });
}

TEST_P(Stacks, SharersKeepTheirFramesAndAddresses) {
  config.stack_pool_size = 2;
  constexpr int kFibers = 60;
  std::array<std::byte*, kFibers> bases{};
  run([&](TestFiber& self) {
    run_all(self, kFibers, [&](TestFiber& fiber, int index) {
      bases[index] = fiber.host_frames_base();
      std::array<volatile int, 64> locals;
      for (int round = 0; round < 40; ++round) {
        const auto mark = static_cast<std::byte>(index + round);
        fiber.host_bytes = index * round;
        std::fill(fiber.host_frames_base(), fiber.host_frames_end(), mark);
        for (volatile int& local : locals) local = index + round;
        if (round % 8 == 0) sleep_for(fiber, 100 * kMicrosecond);
        yield(fiber);
        ASSERT_EQ(std::count(fiber.host_frames_base(), fiber.host_frames_end(), mark), index * round);
        for (const int local : locals) ASSERT_EQ(local, index + round);
      }
      EXPECT_EQ(bases[index], fiber.host_frames_base());
    });
  });
  EXPECT_LE(std::set(bases.begin(), bases.end()).size(), config.stack_pool_size + 2 * config.workers);
}

TEST_P(Stacks, ViewReachesTheFramesOfEvictedFibers) {
  config.stack_pool_size = 1;
  constexpr int kFibers = 30;
  std::array<TestFiber*, kFibers> fibers{};
  std::array<int*, kFibers> locals{};
  run([&](TestFiber& self) {
    for (int index = 0; index < kFibers; ++index) {
      fibers[index] = &spawn([&, index](TestFiber& fiber) {
        int local = index;
        locals[index] = &local;
        fiber.host_bytes = 1;
        *fiber.host_frames_base() = static_cast<std::byte>(index);
        wait_until(fiber, WaitReason::Park, Deadline::never(), [&] { return fiber.interrupted(); });
        EXPECT_EQ(local, -index);
        EXPECT_EQ(*fiber.host_frames_base(), ~static_cast<std::byte>(index));
      });
    }
    for (TestFiber* fiber : fibers) await_reason(self, *fiber, WaitReason::Park);
    int moved = 0;
    stop_the_world(self, Cause::Gc, [&] {
      for (int index = 0; index < kFibers; ++index) {
        const TestFiber& fiber = *fibers[index];
        std::byte* frame = fiber.view(fiber.host_frames_base());
        moved += frame != fiber.host_frames_base() ? 1 : 0;
        *frame = ~*frame;
        *fiber.view(locals[index]) *= -1;
        EXPECT_EQ(fiber.view(fiber.host_frames_end()), frame + 1);
        EXPECT_EQ(fiber.view(&moved), &moved);
      }
    });
    EXPECT_GT(moved, 0);
    for (TestFiber* fiber : fibers) fiber->interrupt(self);
    for (TestFiber* fiber : fibers) fiber->join(self);
  });
}

TEST_P(Stacks, ExceptionsUnwindAfterASwitch) {
  config.stack_pool_size = 1;
  const auto yield_and_throw = [](Fiber& self) {
    yield(self);
    throw std::runtime_error("thrown on a fiber");
  };
  run([&](TestFiber& self) {
    run_all(self, 10, [&](TestFiber& fiber, int) { EXPECT_THROW(yield_and_throw(fiber), std::runtime_error); });
  });
}

}  // namespace
}  // namespace heddle::threading
