#include <array>

#include "tests/threading/fixture.hpp"
#include "threading/policy.hpp"

namespace heddle::threading {
namespace {

class StealPolicy : public testing::Test {
 protected:
  /// The indices of the fibers that `worker` would run, in order.
  std::vector<int> drain(unsigned worker) {
    std::vector<int> order;
    while (Fiber* fiber = policy->next(worker)) order.push_back(static_cast<TestFiber*>(fiber) - fibers.data());
    EXPECT_FALSE(policy->has_ready(worker));
    return order;
  }

  std::array<TestFiber, 6> fibers;
  std::unique_ptr<Policy> policy = make_steal_policy(2);
};

TEST_F(StealPolicy, RunsSignalledThenWokenThenQueued) {
  policy->ready(0, fibers[0], Readiness::Yielded);
  policy->ready(0, fibers[1], Readiness::Woken);
  policy->ready(0, fibers[2], Readiness::Woken);
  policy->ready(0, fibers[3], Readiness::Signalled);
  EXPECT_EQ(drain(0), (std::vector{3, 1, 0, 2}));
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

}  // namespace
}  // namespace heddle::threading
