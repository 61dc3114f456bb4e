// What every policy must do. To check a plug-in of your own:
//
//     HEDDLE_POLICY=./mine.so build/tests/threading/threading_tests --gtest_filter='*AnyPolicy*'

#include <cstdlib>

#include "tests/threading/fixture.hpp"
#include "threading/monitor.hpp"
#include "threading/native.hpp"
#include "threading/offload.hpp"
#include "threading/policies/plugin.hpp"
#include "threading/policies/verifier.hpp"
#include "threading/random.hpp"
#include "threading/safepoint.hpp"
#include "threading/semaphore.hpp"

namespace heddle::threading {
namespace {

std::vector<std::string> policies_to_check() {
  if (const char* own = std::getenv("HEDDLE_POLICY")) return {own};
  std::vector<std::string> all{"steal:victim=random,batch=1,run-next=false,wake=lifo,spin=off",
                               "steal:victim=busiest,monitor=handoff", "priority:inherit=true", EXAMPLE_POLICY};
  for (const PolicyInfo* policy : policies()) all.emplace_back(policy->name);
  return all;
}

HEDDLE_SCHEDULER_SUITE(AnyPolicy);

/// Makes fibers ready in every way there is. The verifier ends the process if one is lost or chosen twice.
TEST_P(AnyPolicy, RunsEveryFiberExactlyOnce) {
  constexpr int kFibers = 12;
  constexpr int kRounds = 40;
  for (const std::string& specification : policies_to_check()) {
    SCOPED_TRACE(specification);
    parse_scheduler(specification, config);
    config.verify_policy = true;
    config.slice_ns = 100 * kMicrosecond;
    config.stack_pool_size = 5;
    std::array<Monitor, 2> monitors;
    int entries = 0;
    const auto linger = [](auto action) {
      for (const Deadline end = Deadline::after(300 * kMicrosecond); !end.expired();) action();
    };
    run([&](TestFiber& self) {
      run_all(self, kFibers, [&](TestFiber& fiber, int index) {
        Random random(index);
        for (int round = 0; round < kRounds; ++round) {
          fiber.set_priority(static_cast<int>(1 + random.below(10)));
          switch (random.below(12)) {
            case 0: sleep_for(fiber, 50 * kMicrosecond); break;
            case 1: spawn([](TestFiber&) {}).join(fiber); break;
            case 2: offload(fiber, [] {}); break;
            case 3: linger([&] { poll(fiber); }); break;
            case 4: stop_the_world(fiber, Cause::Gc, [] {}); break;
            case 5: {
              const InNative native(fiber);
              linger(sched_yield);
              break;
            }
            default: yield(fiber);
          }
          const MonitorGuard outer(fiber, monitors[index % 2]);
          const MonitorGuard inner(fiber, monitors[1]);
          const int seen = entries;
          if (round % 4 == 0) yield(fiber);
          entries = seen + 1;
          monitors[1].notify(fiber);
          if (round % 8 == 0) monitors[1].wait(fiber, Deadline::after(100 * kMicrosecond), false);
        }
      });
    });
    EXPECT_EQ(entries, kFibers * kRounds);
  }
}

TEST_P(AnyPolicy, LetsASignalThroughWithoutSlices) {
  parse_scheduler("fifo:slice=off", config);
  std::atomic<bool> handled{false};
  Semaphore signal(scheduler());
  run([&](TestFiber& self) {
    TestFiber& handler = spawn([&](TestFiber& fiber) {
      signal.wait(fiber);
      handled = true;
    });
    await_reason(self, handler, WaitReason::Service);
    signal.post();
    run_all(self, static_cast<int>(config.workers), [&](TestFiber& fiber, int) { spin_until(fiber, handled); });
    handler.join(self);
  });
}

TEST(Policies, HigherPriorityTakesOverAtTheNextPoll) {
  Config config{.workers = 1};
  parse_scheduler("priority:slice=off", config);
  SchedulerHooks hooks;
  Scheduler scheduler(config, hooks);
  TestFiber urgent([](TestFiber&) {});
  urgent.set_priority(9);
  TestFiber first([&](TestFiber& self) {
    scheduler.spawn(urgent);
    poll(self);
    EXPECT_TRUE(urgent.done());
    scheduler.stop();
  });
  scheduler.spawn(first);
  scheduler.run();
}

/// Forgets its fiber, or never does.
struct FaultyPolicy final : Policy {
  explicit FaultyPolicy(bool loses) : loses(loses) {}
  void ready(unsigned /*worker*/, Fiber& fiber, Readiness /*why*/) override { held = loses ? nullptr : &fiber; }
  Fiber* next(unsigned /*worker*/) override { return held; }
  [[nodiscard]] bool has_ready(unsigned /*worker*/) const override { return held != nullptr; }

  bool loses;
  Fiber* held = nullptr;
};

TEST(Policies, VerifierCatchesALostFiberAndOneChosenTwice) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exercise = [](bool loses) {
    TestFiber fiber;
    const std::unique_ptr<Policy> policy = verified(std::make_unique<FaultyPolicy>(loses), 1);
    policy->ready(0, fiber, Readiness::Spawned);
    policy->next(0);
    policy->next(0);
  };
  EXPECT_DEATH(exercise(true), "lost a ready fiber");
  EXPECT_DEATH(exercise(false), "not ready");
}

std::string refusal_of(std::string_view specification) {
  try {
    Config config;
    parse_scheduler(specification, config);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Policies, MistakesAreNamed) {
  EXPECT_EQ(refusal_of("fifoo"), "unknown scheduler 'fifoo'; did you mean 'fifo'? (heddle --list shows them all)");
  const std::pair<const char*, const char*> cases[] = {
      {"", "choose from 'steal', 'fifo'"},
      {"fair:slcie=1ms", "unknown fair parameter 'slcie'; did you mean 'slice'?"},
      {"fifo:batch=2", "unknown fifo parameter 'batch'"},
      {"fifo:", "unknown fifo parameter ''"},
      {"fifo:slice", "--scheduler fifo:slice needs a value: slice=DURATION|off"},
      {"fifo:slice=5", "--scheduler fifo:slice=5: '5' is not a duration"},
      {"fifo:slice=1us", "the shortest slice is 50us"},
      {"steal:spin=1s", "the longest spin is 1ms"},
      {"steal:batch=4,victim=bussiest", "did you mean 'busiest'?"},
      {"feedback:levels=0", "from 1 to 16"},
      {"./missing.so", "cannot load the scheduler plug-in: ./missing.so"},
      {EXAMPLE_POLICY ":memory=0", "from 1 to 1000"},
  };
  for (const auto& [specification, message] : cases) {
    EXPECT_NE(refusal_of(specification).find(message), std::string::npos) << refusal_of(specification);
  }
}

TEST(Policies, ALaterChoiceReplacesAnEarlierOne) {
  Config config;
  parse_scheduler("fifo:slice=off,monitor=handoff", config);
  EXPECT_TRUE(config.slice_ns == 0 && config.monitors.hand_off);
  parse_scheduler("fair:spin=2us", config);
  EXPECT_TRUE(config.slice_ns == Config{}.slice_ns && !config.monitors.hand_off && config.monitors.spin_ns == 2000);
}

}  // namespace
}  // namespace heddle::threading
