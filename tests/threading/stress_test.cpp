#include <poll.h>

#include <optional>
#include <random>

#include "tests/threading/fixture.hpp"
#include "tests/threading/pipe.hpp"
#include "threading/io.hpp"
#include "threading/monitor.hpp"
#include "threading/native.hpp"
#include "threading/offload.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Stress);

/// Mixes every primitive under a tiny slice and few stacks, for the races between them that no other test sets up.
TEST_P(Stress, EveryPrimitiveAtOnce) {
  config.slice_ns = 50 * kMicrosecond;
  config.stack_pool_size = 3;
  config.statistics = true;
  constexpr int kFibers = 16;
  constexpr int kRounds = 100;
  const std::array<Pipe, kFibers> pipes;
  Monitor monitor;
  int entries = 0;
  std::atomic<int> reports{0};
  on_all_blocked = [&] { ++reports; };

  const auto linger_in_native = [](Fiber& self) {
    const InNative native(self);
    const Deadline end = Deadline::after(500 * kMicrosecond);
    while (!end.expired()) sched_yield();
  };
  const auto step = [&](TestFiber& self, const Pipe& pipe, unsigned choice) {
    switch (choice % 10) {
      case 0: return yield(self);
      case 1: return sleep_for(self, choice % 100 * kMicrosecond);
      case 2: return spawn([](TestFiber& child) { poll(child); }).join(self);
      case 3: return stop_the_world(self, Cause::Gc, [&] { EXPECT_GE(entries, 0); });
      case 4: return offload(self, [] { sched_yield(); });
      case 5: return linger_in_native(self);
      case 6:
        spawn([&pipe](TestFiber&) { send_byte(pipe[1]); });
        while (!receive_byte(pipe[0])) wait_for_io(self, pipe[0], POLLIN, Deadline::never());
        return;
      case 7: return spawn([&](TestFiber& child) { call_bound(child, [&] { linger_in_native(child); }); }).join(self);
      default: return poll(self);
    }
  };

  const unsigned seed = testing::UnitTest::GetInstance()->random_seed();
  run([&](TestFiber& self) {
    run_all(self, kFibers, [&](TestFiber& fiber, int index) {
      std::minstd_rand random(seed * kFibers + index + 1);
      if (index % 8 == 0) bind_to_os_thread(fiber);
      fiber.host_bytes = 1;
      for (int round = 0; round < kRounds; ++round) {
        *fiber.host_frames_base() = static_cast<std::byte>(index + round);
        std::optional<Pinned> pinned;
        if (random() % 4 == 0) pinned.emplace(fiber);
        step(fiber, pipes[index], random());
        const MonitorGuard guard(fiber, monitor);
        ++entries;
        monitor.notify(fiber);
        if (random() % 4 == 0) monitor.wait(fiber, Deadline::after(100 * kMicrosecond), true);
        ASSERT_EQ(*fiber.host_frames_base(), static_cast<std::byte>(index + round));
      }
    });
  });
  EXPECT_EQ(entries, kFibers * kRounds);
  EXPECT_EQ(reports, 0);
}

}  // namespace
}  // namespace heddle::threading
