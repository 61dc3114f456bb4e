#include <algorithm>

#include "runtime/jit/ir/history.hpp"
#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class LoopPass : public GraphTest {
 protected:
  void run(void (*pass)(Reducer&, Loop&)) {
    finish(integer(0));
    Reducer reducer(graph);
    number_values(reducer);
    for (Loop* found : find_loops(graph)) pass(reducer, *found);
  }

  /// As if a guard before the loop had failed in earlier code.
  void forbid_guards(TrapReason reason = TrapReason::Hoisted) {
    traps_ = 1 << static_cast<int>(reason);
    history_.traps = &traps_;
    method.history = &history_;
  }

  /// The same, for one on behalf of a path that only some rounds take.
  void forbid_guards_for_paths() { forbid_guards(TrapReason::Exception); }

  /// Builds `body` on a path that some rounds take.
  void sometimes(Node* counter, const std::function<Node*()>& body) {
    branch(code->test(binary(Op::And, counter, integer(1))), body, [] { return nullptr; });
  }

  Node* limit = parameter();
  Node* array = instance_of(types().ints);

 private:
  std::atomic<uint8_t> traps_ = 0;
  MethodHistory history_;
};

using Invariants = LoopPass;

TEST_F(Invariants, LeaveEveryLoopThatTheyDoNotDependOn) {
  loop(limit, [&](Node* outer) {
    loop(limit, [&](Node* inner) {
      for (Node* factor : {limit, outer, inner}) call(binary(Op::Mul, factor, integer(7)));
    });
  });
  run(hoist_invariants);
  const std::vector<Node*> products = all(Op::Mul);
  ASSERT_EQ(products.size(), 3U);
  EXPECT_EQ(products[0]->block->loop, nullptr);
  EXPECT_EQ(products[1]->block->loop, products[2]->block->loop->outer);
  EXPECT_NE(products[1]->block->loop, nullptr);
}

TEST_F(Invariants, ALoadStaysIfTheLoopMayWriteItsField) {
  Node* read = instance_of(types().shape);
  Node* written = instance_of(types().shape);
  loop(limit, [&](Node*) { store_element(array, integer(0), load(read, types().x)); });
  loop(limit, [&](Node*) { store(written, types().y, load(read, types().y)); });
  loop(limit, [&](Node*) { call(load(read, types().y)); });
  loop(limit, [&](Node*) { load(read, types().y, true); });
  run(hoist_invariants);
  // The sets of writes are hashed, and may by chance hold back the first load too.
  EXPECT_EQ(count_in_loops(Op::Load), bit_of(*all(Op::Load)[0]) == bit_of(*all(Op::Store)[0]) ? 4U : 3U);
}

TEST_F(Invariants, AGuardOfEveryRoundMovesWithWhatItProtects) {
  Node* object = parameter(Kind::Ref);
  object->facts = Facts::instance_or_null(types().shape);
  loop(limit, [&](Node*) {
    guard(!code->compare(Op::Equal, object, graph.null()));
    load(object, types().x);
  });
  run(hoist_invariants);
  EXPECT_EQ(count_in_loops(Op::Guard) + count_in_loops(Op::Load), 0U);
  ASSERT_EQ(count(Op::Guard), 1U);
  EXPECT_EQ(all(Op::Guard)[0]->reason, TrapReason::Hoisted);
}

TEST_F(Invariants, AFieldThatEachRoundLeavesForTheNextIsLoadedOnce) {
  Node* object = instance_of(*types().x.holder);
  loop(limit, [&](Node* i) { store(object, types().x, binary(Op::Add, load(object, types().x), i)); });
  run(hoist_invariants);
  EXPECT_EQ(count_in_loops(Op::Load), 0U);
  EXPECT_EQ(count_in_loops(Op::Store), 1U);
}

TEST_F(Invariants, AFieldThatMayBeWrittenBeforeItsLoadIsLoadedInEachRound) {
  Node* object = instance_of(*types().x.holder);
  Node* other = instance_of(*types().x.holder);
  loop(limit, [&](Node* i) {
    store(other, types().x, i);
    store(object, types().x, plus(load(object, types().x), 1));
  });
  run(hoist_invariants);
  EXPECT_EQ(count_in_loops(Op::Load), 1U);
}

TEST_F(Invariants, NothingThatMayFaultLeavesItsCheckBehind) {
  forbid_guards_for_paths();
  Node* object = parameter(Kind::Ref);
  Node* divisor = parameter();
  loop(limit, [&](Node* i) {
    sometimes(i, [&] {
      guard(!code->compare(Op::Equal, object, graph.null()));
      load(object, types().x);
      check_index(array, divisor);
      load_element(array, divisor);
      guard(code->test(divisor));
      binary(Op::Div, limit, divisor);
      return nullptr;
    });
  });
  run(hoist_invariants);
  EXPECT_EQ(count_in_loops(Op::Guard), 3U);
  EXPECT_EQ(count_in_loops(Op::Load), 2U);
  EXPECT_EQ(count_in_loops(Op::Div), 1U);
}

TEST_F(Invariants, NoGuardMovesOnceSuchAOneHasFailed) {
  forbid_guards();
  loop(limit, [&](Node*) { check_index(array, integer(3)); });
  run(hoist_invariants);
  EXPECT_EQ(count_in_loops(Op::Guard), 1U);
}

TEST_F(Invariants, AnElementLosesTheTypeThatOnlyItsBranchProved) {
  Node* shapes = instance_of(types().shapes);
  check_index(shapes, integer(0));
  loop(limit, [&](Node*) {
    const auto first = [&] { return load_element(shapes, integer(0), BasicType::Object); };
    branch({code->add(Op::InstanceOf, Kind::Int, {shapes, graph.metadata(types().circles)})}, first, first);
  });
  run(hoist_invariants);
  ASSERT_EQ(count_in_loops(Op::Load), 0U);
  ASSERT_EQ(count(Op::Load), 1U);
  EXPECT_EQ(all(Op::Load)[0]->facts.type, &types().shape);
}

class RangeChecks : public LoopPass {
 protected:
  /// Hoisting invariants would put the length before the loop.
  RangeChecks() { length_of(array); }

  bool guards_pass(int64_t limit_value, int64_t length, int64_t first_value = 0) {
    return std::ranges::all_of(all(Op::Guard), [&](const Node* node) {
      return (compute(*node->input(0), std::array{limit_value, length, first_value}) != 0) != node->is_negated;
    });
  }

  /// Builds `for (i = first; i < limit; i += step) array[i + offset]`, or with <=, > or >=, and runs the pass. Its
  /// guards must never let through a loop that leaves the array, and must pass for some loop.
  void check(int step, bool includes_limit, int offset) {
    const auto goes_on = [&](Node* i) {
      return includes_limit ? !(step > 0 ? less(limit, i) : less(i, limit))
             : step > 0     ? less(i, limit)
                            : less(limit, i);
    };
    loop(parameter(), goes_on, step, [&](Node* i) { check_index(array, plus(i, offset)); });
    run(hoist_range_checks);
    ASSERT_EQ(count_in_loops(Op::Guard), 0U);

    const auto stays_within = [&](int64_t first, int64_t end, int64_t length) {
      const int64_t distance = (step > 0 ? end - first : first - end) - (includes_limit ? 0 : 1);
      if (distance < 0) return true;
      const int64_t last = first + distance / std::abs(step) * step;
      return std::min(first, last) + offset >= 0 && std::max(first, last) + offset < length && last + step <= INT32_MAX;
    };
    std::vector<int64_t> ends{INT32_MIN, INT32_MAX - 3, INT32_MAX - 2, INT32_MAX - 1, INT32_MAX};
    for (int64_t end = -4; end <= 12; end++) ends.push_back(end);
    for (const int64_t length : {0, 8, INT32_MAX - 2}) {
      for (const int64_t first : ends) {
        for (const int64_t end : ends) {
          const bool is_safe = stays_within(first, end, length);
          ASSERT_TRUE(is_safe || !guards_pass(end, length, first)) << first << " to " << end << " in " << length;
        }
      }
    }
    const int64_t slack = includes_limit ? 0 : 1;
    EXPECT_TRUE(step > 0 ? guards_pass(7 - offset + slack, 8, -offset) : guards_pass(-offset - slack, 8, 7 - offset))
        << "a loop over the whole array";
  }
};

TEST_F(RangeChecks, Rising) { check(1, false, 0); }
TEST_F(RangeChecks, RisingToTheLimitItself) { check(1, true, 1); }
TEST_F(RangeChecks, RisingInStepsThatMayWrap) { check(7, false, -3); }
TEST_F(RangeChecks, Falling) { check(-1, false, -1); }
TEST_F(RangeChecks, FallingInStepsToTheLimitItself) { check(-3, true, 2); }

TEST_F(RangeChecks, ACounterThatIsSubtracted) {
  Node* last = parameter();
  loop(limit, [&](Node* i) { check_index(array, binary(Op::Sub, last, plus(i, 1))); });
  run(hoist_range_checks);
  ASSERT_EQ(count_in_loops(Op::Guard), 0U);
  for (int64_t end = 1; end <= 10; end++) {
    for (int64_t from = -2; from <= 10; from++) EXPECT_EQ(guards_pass(end, 8, from), from <= 8 && from >= end);
  }
}

TEST_F(RangeChecks, AShiftThatIsSubtracted) {
  Node* shift = parameter();
  loop(limit, [&](Node* i) { check_index(array, binary(Op::Sub, plus(i, 2), shift)); });
  run(hoist_range_checks);
  ASSERT_EQ(count_in_loops(Op::Guard), 0U);
  for (int64_t end = 1; end <= 10; end++) {
    for (int64_t less = -8; less <= 4; less++) EXPECT_EQ(guards_pass(end, 8, less), less <= 2 && end + 2 - less <= 8);
  }
}

TEST_F(RangeChecks, LeaveAPathThatManyRoundsTake) {
  loop(limit, [&](Node* i) { sometimes(i, [&] { return check_index(array, i); }); });
  run(hoist_range_checks);
  EXPECT_EQ(count_in_loops(Op::Guard), 0U);
}

TEST_F(RangeChecks, StayUnlessEveryRoundChecksAnIndexThatFollowsABoundedCounter) {
  forbid_guards_for_paths();
  loop(limit, [&](Node* i) { sometimes(i, [&] { return check_index(array, i); }); });
  loop(limit, [&](Node* i) { check_index(array, binary(Op::Mul, i, i)); });
  loop(limit, [&](Node* i) { check_index(call(i), i); });
  const auto checks = [&](Node* i) { check_index(array, i); };
  loop(
      integer(0), [&](Node* i) { return less(i, call(i)); }, 1, checks);
  loop(
      integer(0), [&](Node* i) { return less(limit, i); }, 1, checks);
  run(hoist_range_checks);
  EXPECT_EQ(count_in_loops(Op::Guard), 5U);
}

TEST_F(RangeChecks, StayOnceAGuardBeforeTheLoopHasFailed) {
  forbid_guards();
  loop(limit, [&](Node* i) { check_index(array, i); });
  run(hoist_range_checks);
  EXPECT_EQ(count_in_loops(Op::Guard), 1U);
}

}  // namespace
}  // namespace heddle::runtime::jit
