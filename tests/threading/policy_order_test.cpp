// The order that each built-in policy promises, with no scheduler running.

#include <algorithm>
#include <array>

#include "tests/threading/fixture.hpp"
#include "threading/monitor.hpp"
#include "threading/policies/catalog.hpp"

namespace heddle::threading {
namespace {

using enum Readiness;

class PolicyOrder : public testing::Test {
 protected:
  void use(const char* specification, unsigned workers = 1) {
    policy = create_policy({.workers = workers, .policy = specification});
    policy->preempt = [this](unsigned worker) { preempted.push_back(worker); };
  }

  int index_of(Fiber* fiber) { return static_cast<int>(static_cast<TestFiber*>(fiber) - fibers.data()); }

  void ready(std::initializer_list<int> indices, Readiness why, unsigned worker = 0) {
    for (const int index : indices) policy->ready(worker, fibers[index], why);
  }

  /// The indices of the fibers that `worker` would run, in order.
  std::vector<int> drain(unsigned worker = 0) {
    std::vector<int> order;
    while (Fiber* fiber = policy->next(worker)) order.push_back(index_of(fiber));
    EXPECT_FALSE(policy->has_ready(worker));
    return order;
  }

  Fiber& start(unsigned worker = 0) {
    Fiber& fiber = *policy->next(worker);
    policy->started(worker, fiber);
    return fiber;
  }

  /// Who gets each of `count` slices of 2 ms, while all compute.
  std::vector<int> slices(int count) {
    std::vector<int> order;
    while (std::ssize(order) < count) {
      Fiber& fiber = start();
      order.push_back(index_of(&fiber));
      policy->end_slice(0);
      policy->stopped(0, fiber, Stop::Preempted, 2 * kMillisecond);
      policy->ready(0, fiber, Preempted);
    }
    return order;
  }

  void park_on(Monitor& monitor, int index, WaitReason reason = WaitReason::Monitor) {
    fibers[index].control().wait.store({reason, false, &monitor});
    policy->stopped(0, fibers[index], Stop::Parked, 0);
  }

  void set_priorities(std::initializer_list<int> priorities) {
    for (int index = 0; const int priority : priorities) fibers[index++].set_priority(priority);
  }

  std::array<TestFiber, 6> fibers;
  std::unique_ptr<Policy> policy;
  std::vector<unsigned> preempted;
};

class StealPolicy : public PolicyOrder {
 protected:
  StealPolicy() { use("steal", 2); }
};

TEST_F(StealPolicy, RunsSignalledThenWokenThenQueued) {
  policy->ready(0, fibers[0], Readiness::Yielded);
  policy->ready(0, fibers[1], Readiness::Woken);
  policy->ready(0, fibers[2], Readiness::Signalled);
  EXPECT_EQ(drain(0), (std::vector{2, 1, 0}));
}

TEST_F(StealPolicy, SeveralThatOneRunWakesAllQueue) {
  ready({0}, Yielded);
  ready({1, 2, 3}, Woken);
  EXPECT_EQ(drain(), (std::vector{0, 1, 2, 3}));
}

TEST_F(StealPolicy, AWakerGivesWayOnceASliceHasEndedOnAWokenFiber) {
  ready({0, 1}, Preempted);
  EXPECT_EQ(policy->next(0), &fibers[0]);
  ready({2}, Woken);
  EXPECT_TRUE(preempted.empty());
  policy->end_slice(0);
  ready({0}, Preempted);
  EXPECT_EQ(policy->next(0), &fibers[1]);
  ready({3}, Woken);
  EXPECT_EQ(preempted, (std::vector{0U}));
  ready({1}, Displaced);
  EXPECT_EQ(drain(), (std::vector{3, 1, 2, 0}));
}

TEST_F(StealPolicy, AWorkerThatWithdrawsPassesOnAllItsFibers) {
  ready({0}, Yielded, 1);
  ready({1}, Yielded);
  ready({2}, Signalled);
  ready({3}, Spawned);
  ready({4}, Woken);
  policy->withdraw(0, 1);
  EXPECT_EQ(drain(0), std::vector<int>{});
  EXPECT_EQ(drain(1), (std::vector{0, 2, 1, 3, 4}));
}

TEST_F(StealPolicy, EndOfSliceSendsTheWokenFiberToTheBack) {
  policy->ready(0, fibers[0], Readiness::Yielded);
  policy->ready(0, fibers[1], Readiness::Woken);
  policy->end_slice(0);
  EXPECT_EQ(drain(0), (std::vector{0, 1}));
}

TEST_F(StealPolicy, SignalledFibersCannotStarveTheQueue) {
  policy->ready(0, fibers[0], Readiness::Preempted);
  policy->ready(0, fibers[1], Readiness::Signalled);
  policy->ready(0, fibers[2], Readiness::Signalled);
  EXPECT_EQ(policy->next(0), &fibers[1]);
  policy->end_slice(0);
  EXPECT_EQ(drain(0), (std::vector{0, 2}));
}

TEST_F(StealPolicy, LeavesAChainOfHandOffsAlone) {
  for (TestFiber& fiber : fibers) {
    policy->ready(0, fiber, Readiness::Woken);
    EXPECT_EQ(policy->steal(1), nullptr);
    EXPECT_EQ(policy->next(0), &fiber);
  }
}

TEST_F(StealPolicy, TakesAWokenFiberThatIsLeftWaiting) {
  policy->ready(0, fibers[0], Readiness::Woken);
  EXPECT_EQ(policy->steal(1), nullptr);
  EXPECT_EQ(policy->steal(1), &fibers[0]);
  EXPECT_FALSE(policy->has_ready(0));
}

TEST_F(StealPolicy, TakesTheOlderHalfOfAQueue) {
  for (TestFiber& fiber : fibers) policy->ready(0, fiber, Readiness::Yielded);
  EXPECT_EQ(policy->steal(1), nullptr);
  EXPECT_EQ(policy->steal(1), &fibers[0]);
  EXPECT_EQ(drain(1), (std::vector{1, 2}));
  EXPECT_EQ(drain(0), (std::vector{3, 4, 5}));
}

TEST_F(StealPolicy, BusyWorkersEvenOutAtTheEndOfASlice) {
  for (TestFiber& fiber : fibers) policy->ready(0, fiber, Readiness::Preempted);
  policy->end_slice(1);
  EXPECT_EQ(drain(1), (std::vector{0, 1, 2}));
}

TEST_F(StealPolicy, WalksATreeDepthFirstAndGivesAThiefItsRoot) {
  ready({0, 1, 2}, Spawned);
  EXPECT_EQ(policy->next(0), &fibers[0]);
  ready({3, 4}, Spawned);
  EXPECT_EQ(policy->steal(1), nullptr);
  EXPECT_EQ(policy->steal(1), &fibers[2]);
  EXPECT_EQ(drain(1), (std::vector{1}));
  EXPECT_EQ(drain(0), (std::vector{3, 4}));
}

TEST_F(StealPolicy, AWokenFiberLetsOnlyItsOwnChildrenStartFirst) {
  ready({0, 1}, Spawned);
  EXPECT_EQ(policy->next(0), &fibers[0]);
  ready({2, 3}, Spawned);
  EXPECT_EQ(policy->next(0), &fibers[2]);
  ready({0}, Woken);
  EXPECT_EQ(drain(), (std::vector{3, 0, 1}));
}

TEST_F(StealPolicy, NewFibersCannotStarveTheQueue) {
  ready({0}, Yielded);
  ready({1, 2}, Spawned);
  policy->end_slice(0);
  ready({3}, Preempted);
  EXPECT_EQ(drain(), (std::vector{0, 1, 2, 3}));
}

TEST_F(StealPolicy, BatchLimitsASteal) {
  use("steal:batch=2", 2);
  ready({0, 1, 2, 3, 4, 5}, Yielded);
  policy->steal(1);
  EXPECT_EQ(policy->steal(1), &fibers[0]);
  EXPECT_EQ(drain(1), (std::vector{1}));
}

TEST_F(StealPolicy, WithoutRunNextAWokenFiberQueues) {
  use("steal:run-next=false");
  ready({0}, Yielded);
  ready({1}, Woken);
  EXPECT_EQ(drain(), (std::vector{0, 1}));
}

TEST_F(StealPolicy, VictimIsTheNextWorkerOrTheBusiest) {
  for (const auto& [specification, first] : {std::pair{"steal", 0}, {"steal:victim=busiest", 2}}) {
    use(specification, 3);
    ready({0, 1}, Yielded, 1);
    ready({2, 3, 4, 5}, Yielded, 2);
    policy->end_slice(0);
    EXPECT_EQ(policy->next(0), &fibers[first]);
  }
}

TEST_F(PolicyOrder, FifoGoesByArrivalOverAllWorkersAndLetsASliceFinish) {
  use("fifo", 2);
  ready({0}, Yielded, 1);
  ready({1}, Woken);
  ready({2}, Signalled, 1);
  ready({3}, Preempted);
  ready({4}, Displaced);
  EXPECT_EQ(drain(1), (std::vector{4, 0, 1, 2, 3}));
}

TEST_F(PolicyOrder, LifoRunsTheNewestExceptThoseThatGaveWay) {
  use("lifo");
  ready({0, 1}, Spawned);
  ready({2}, Yielded);
  ready({3}, Woken);
  ready({4}, Preempted);
  EXPECT_EQ(drain(), (std::vector{3, 1, 0, 2, 4}));
}

TEST_F(PolicyOrder, RandomIsEvenAndAFunctionOfItsSeed) {
  const auto draw = [&](const char* specification) {
    use(specification);
    ready({0, 1, 2}, Spawned);
    return slices(3000);
  };
  const std::vector<int> order = draw("random:seed=1");
  EXPECT_EQ(draw("random:seed=1"), order);
  EXPECT_NE(draw("random:seed=2"), order);
  for (const int index : {0, 1, 2}) EXPECT_NEAR(std::ranges::count(order, index), 1000, 100);
}

TEST_F(PolicyOrder, PriorityRunsTheHighestAndEqualsInTurn) {
  use("priority");
  set_priorities({1, 7, 7, 5});
  ready({0, 1, 2, 3}, Spawned);
  EXPECT_EQ(slices(4), (std::vector{1, 2, 1, 2}));
  EXPECT_EQ(drain(), (std::vector{1, 2, 3, 0}));
  EXPECT_EQ(policy->choose_waiter(0, std::array<Fiber*, 3>{&fibers[3], &fibers[2], &fibers[1]}), 1U);
}

TEST_F(PolicyOrder, PriorityPreemptsTheLowestOnlyIfNoWorkerIsFree) {
  use("priority", 2);
  set_priorities({5, 3, 3, 4});
  ready({1}, Spawned);
  start(1);
  ready({0}, Spawned);
  start(0);
  ready({2}, Woken);
  EXPECT_TRUE(preempted.empty());
  ready({3}, Woken);
  EXPECT_EQ(preempted, (std::vector{1U}));
}

TEST_F(PolicyOrder, PriorityIsInheritedDownAChainOfOwnersIfAskedFor) {
  set_priorities({1, 2, 5, 9});
  Monitor inner;
  Monitor outer;
  inner.adopt(fibers[0], 1);
  outer.adopt(fibers[1], 1);
  const auto first_under = [&](const char* specification, WaitReason reason) {
    use(specification);
    for (TestFiber& fiber : fibers) fiber.control().policy_state = {};
    ready({0, 2}, Preempted);
    park_on(inner, 1);
    park_on(outer, 3, reason);
    return index_of(policy->next(0));
  };
  EXPECT_EQ(first_under("priority", WaitReason::Monitor), 2);
  EXPECT_EQ(first_under("priority:inherit=true", WaitReason::Notification), 2);
  EXPECT_EQ(first_under("priority:inherit=true", WaitReason::Monitor), 0);
  ready({3}, Woken);
  ready({0}, Preempted);
  EXPECT_EQ(drain(), (std::vector{3, 2, 0}));
}

TEST_F(PolicyOrder, FairRunsWhoeverHasHadLeast) {
  use("fair");
  for (const auto& [index, ran_ms] : {std::pair{0, 30}, {1, 10}, {2, 20}}) {
    policy->stopped(0, fibers[index], Stop::Parked, ran_ms * kMillisecond);
    ready({index}, Woken);
  }
  EXPECT_EQ(drain(), (std::vector{1, 2, 0}));
}

TEST_F(PolicyOrder, FairSharesByWeightAndLetsNobodySaveUp) {
  use("fair:weight=3");
  set_priorities({5, 6, 5});
  ready({0, 1}, Spawned);
  EXPECT_NEAR(std::ranges::count(slices(400), 1), 300, 1);
  ready({2}, Woken);
  const std::vector<int> order = slices(50);
  EXPECT_EQ(order.front(), 2);
  EXPECT_NEAR(std::ranges::count(order, 2), 11, 1);
}

TEST_F(PolicyOrder, FeedbackSinksComputersIntoLongerTurnsBehindNewcomers) {
  use("feedback:levels=3");
  ready({0, 1}, Spawned);
  EXPECT_EQ(slices(15), (std::vector{0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0}));
  ready({2}, Woken);
  EXPECT_EQ(drain(), (std::vector{2, 0, 1}));
}

TEST_F(PolicyOrder, FeedbackBoostEndsStarvation) {
  use("feedback:boost=10ms");
  ready({0}, Spawned);
  slices(1);
  std::vector<int> order;
  for (const int newcomer : {1, 2, 3, 4, 5}) {
    ready({newcomer}, Spawned);
    Fiber& fiber = start();
    order.push_back(index_of(&fiber));
    policy->stopped(0, fiber, Stop::Finished, 2 * kMillisecond);
  }
  EXPECT_EQ(order, (std::vector{1, 2, 3, 4, 0}));
}

TEST_F(PolicyOrder, ExamplePluginPrefersShortRuns) {
  use(EXAMPLE_POLICY ":memory=1");
  policy->stopped(0, fibers[0], Stop::Parked, kMillisecond);
  policy->stopped(0, fibers[1], Stop::Parked, kMicrosecond);
  ready({0, 1}, Woken);
  EXPECT_EQ(drain(), (std::vector{1, 0}));
}

}  // namespace
}  // namespace heddle::threading
