#include "threading/timeline.hpp"

#include <algorithm>
#include <map>

#include "tests/threading/fixture.hpp"
#include "threading/internal/throttle.hpp"
#include "threading/native.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(Timelines);

std::vector<Event> all_events(const Timeline& timeline) {
  std::vector<Event> all;
  for (const std::vector<Event>& events : timeline.workers) all.insert(all.end(), events.begin(), events.end());
  std::erase_if(all, [](const Event& event) { return event.kind == Event::Kind::Steal; });
  std::ranges::sort(all, {}, [](const Event& event) { return std::pair(event.time_ns, event.since_ns); });
  return all;
}

void expect_consistent(const Timeline& timeline) {
  std::map<uint64_t, int64_t> reached_ns;
  for (const Event& event : all_events(timeline)) {
    ASSERT_TRUE(timeline.names.contains(event.fiber));
    ASSERT_TRUE(event.waker == 0 || timeline.names.contains(event.waker));
    ASSERT_LE(event.since_ns, event.ready_ns);
    ASSERT_LE(event.ready_ns, event.time_ns);
    ASSERT_LE(std::exchange(reached_ns[event.fiber], event.time_ns), event.since_ns);
  }
}

TEST_P(Timelines, ShowWhyAFiberWaitedAndWhoWokeIt) {
  config.timeline_events = 1'000'000;
  run([&](TestFiber& self) {
    TestFiber& waiter = create([](TestFiber& fiber) {
      wait_until(fiber, WaitReason::ClassInit, Deadline::never(), [&] { return fiber.interrupted(); });
    });
    waiter.label = "waiter";
    scheduler().spawn(waiter);
    while (waiter.control().park_state != ParkState::Parked) sleep_for(self, 100 * kMicrosecond);
    waiter.interrupt(self);
    waiter.join(self);
    stop_the_world(self, Cause::Gc, [&] { record_size(self, "heap", now_ns(), 42); });

    const Timeline timeline = scheduler().timeline();
    expect_consistent(timeline);
    EXPECT_EQ(timeline.names.at(2), "waiter");
    const std::vector<Event> events = all_events(timeline);
    EXPECT_TRUE(std::ranges::any_of(events, [](const Event& event) {
      return event.kind == Event::Kind::Start && event.fiber == 2 && event.waker == 1 &&
             event.reason == WaitReason::ClassInit;
    }));
    EXPECT_EQ(events.back().kind, Event::Kind::Running);
    EXPECT_EQ(timeline.safepoints.size(), 1U);
    EXPECT_EQ(timeline.samples.at(0).bytes, 42U);
    EXPECT_EQ(timeline.dropped_events, 0U);
  });
}

TEST_P(Timelines, StayBoundedAndCountWhatTheyDrop) {
  constexpr size_t kKept = 1024;
  constexpr int kFibers = 300;
  constexpr int kYields = 20;
  config.timeline_events = kKept;
  for (const bool statistics : {false, true}) {
    config.statistics = statistics;
    run([&](TestFiber& self) {
      for (int batch = 0; batch < 5; ++batch) {
        run_all(self, kFibers / 5, [&](TestFiber& fiber, int index) {
          for (int round = 0; round < kYields; ++round) yield(fiber);
          if (index == 0) expect_consistent(scheduler().timeline());
          sleep_for(fiber, index * 50 * kMicrosecond);
        });
      }
      const Timeline timeline = scheduler().timeline();
      expect_consistent(timeline);
      const size_t kept = all_events(timeline).size();
      EXPECT_LE(kept, kKept + config.workers);
      EXPECT_GE(kept + timeline.dropped_events, size_t{2} * kFibers * kYields);
      EXPECT_FALSE(timeline.gaps.empty());
    });
  }
}

TEST(Throttles, CloseWhenEventsComeTooFastAndOpenForTheNextBurst) {
  Throttle throttle(8000, 1, 0);
  throttle.spend(8000, 0);
  EXPECT_TRUE(throttle.is_open());
  throttle.spend(100, 1);
  throttle.tick(kMillisecond);
  EXPECT_FALSE(throttle.is_open());
  throttle.tick(3 * kMillisecond);
  EXPECT_EQ(throttle.opened_ns(), 3 * kMillisecond);
  for (int64_t ms = 4; ms < 100; ++ms) throttle.spend(300, ms * kMillisecond);
  ASSERT_EQ(throttle.gaps(kSecond).size(), 1U);
  EXPECT_EQ(throttle.gaps(kSecond)[0].end_ns, 3 * kMillisecond);
}

}  // namespace
}  // namespace heddle::threading
