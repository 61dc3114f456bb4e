#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class Pass : public GraphTest {
 protected:
  Node* a = parameter();
  Node* b = parameter();
};

using DeadCode = Pass;

TEST_F(DeadCode, GoesThoughItFeedsItselfRoundALoop) {
  Node* counter = loop(
      a, [&](Node*) { return less(a, b); }, 1, [&](Node* i) { binary(Op::Mul, i, b); });
  load(instance_of(types().shape), types().x);
  finish(a);
  ASSERT_EQ(all(Op::Phi), std::vector{counter});
  remove_dead_code(graph);
  EXPECT_EQ(count(Op::Phi) + count(Op::Add) + count(Op::Mul) + count(Op::Load), 0U);
}

TEST_F(DeadCode, IsNotWhatActsOrdersOrStandsInAState) {
  load(instance_of(types().shape), types().x, true);
  call(a);
  guard(less(a, b), {binary(Op::Mul, a, b)});
  finish(a);
  remove_dead_code(graph);
  for (const Op op : {Op::Load, Op::Call, Op::Guard, Op::Less, Op::Mul}) EXPECT_EQ(count(op), 1U) << name_of(op);
}

using Phis = Pass;

TEST_F(Phis, ThatMergeOneValueGoEvenByWayOfEachOther) {
  Node* unchanged = loop(
      a, [&](Node*) { return less(a, b); }, 0, [](Node*) {});
  Node* same = branch(
      less(b, integer(0)), [&] { return a; }, [&] { return unchanged; });
  Node* different = branch(
      less(b, integer(5)), [&] { return same; }, [&] { return b; });
  finish(different);
  remove_redundant_phis(graph);
  EXPECT_EQ(all(Op::Phi), std::vector{different});
  EXPECT_EQ(different->input(0), a);
}

class ValueNumbering : public Pass {
 protected:
  void run() {
    Reducer reducer(graph);
    number_values(reducer);
  }
};

TEST_F(ValueNumbering, DropsAPathThatACountersRangeRulesOut) {
  loop(a, [&](Node* i) {
    branch(
        less(i, integer(0)), [&] { return call(i); }, [&] { return i; });
  });
  finish(a);
  run();
  EXPECT_EQ(count(Op::Call), 0U);
  EXPECT_EQ(count(Op::Branch), 1U);
  EXPECT_EQ(count(Op::Phi), 1U);
}

TEST_F(ValueNumbering, DropsTheCheckOfALoopOverAnArray) {
  Node* array = instance_of(types().ints);
  loop(length_of(array), [&](Node* i) { check_index(array, i); });
  loop(length_of(array), [&](Node* i) { check_index(array, plus(i, 1)); });
  finish(a);
  run();
  EXPECT_EQ(count(Op::Guard), 1U);
}

TEST_F(ValueNumbering, CarriesALoadIntoALoopUnlessThatWritesIt) {
  Node* object = instance_of(types().shape);
  store(object, types().x, a);
  loop(b, [&](Node*) { load(object, types().x); });
  loop(b, [&](Node*) { store(object, types().x, plus(load(object, types().x), 1)); });
  finish(a);
  run();
  ASSERT_EQ(count(Op::Load), 1U);
  EXPECT_EQ(all(Op::Store)[1]->value()->input(0), all(Op::Load)[0]);
}

TEST_F(ValueNumbering, UndoesALoopThatCannotGoRound) {
  loop(a, [&](Node* i) { guard(less(i, integer(0))); });
  finish(a);
  all(Op::Phi)[0]->facts.min = 0;
  run();
  EXPECT_EQ(count(Op::Trap), 1U);
  EXPECT_EQ(count(Op::Phi), 0U);
  EXPECT_TRUE(find_loops(graph).empty());
}

using Selects = Pass;

TEST_F(Selects, ReplaceAnEvenBranchEitherWayRound) {
  const auto gives = [](Node* value) { return [=] { return value; }; };
  const Input plain = branch(less(a, b), gives(a), gives(b));
  const Input negated = branch(!less(a, b), gives(a), gives(b));
  finish(a);
  convert_branches_to_selects(graph);
  ASSERT_EQ(count(Op::Branch), 0U);
  EXPECT_EQ(plain->input(1), a);
  EXPECT_EQ(plain->input(2), b);
  EXPECT_EQ(negated->input(1), b);
  EXPECT_EQ(negated->input(2), a);
}

TEST_F(Selects, ForgetWhatTheBranchProvedOfItsArms) {
  Node* half = nullptr;
  finish(branch(
      less(a, integer(0)), [&] { return b; }, [&] { return half = binary(Op::Shr, a, integer(1)); }));
  ASSERT_EQ(half->facts.min, 0);
  convert_branches_to_selects(graph);
  EXPECT_EQ(count(Op::Select), 1U);
  EXPECT_LT(half->facts.min, 0);
}

TEST_F(Selects, LeaveABranchThatIsPredictableOrProtectsSomething) {
  const auto plain = [&] { return a; };
  Node* object = parameter(Kind::Ref);
  branch(
      less(a, b), plain, [&] { return b; }, 0.99F);
  branch(
      code->test(b), [&] { return binary(Op::Div, a, b); }, plain);
  branch(code->compare(Op::Equal, object, graph.null()), plain, [&] { return load(object, types().x); });
  branch(less(b, a), plain, [&] { return call(a); });
  finish(a);
  convert_branches_to_selects(graph);
  EXPECT_EQ(count(Op::Branch), 4U);
}

using Polls = Pass;

TEST_F(Polls, CodeThatCallsNothingKeepsOnlyThoseOfItsLoops) {
  add_with_state(Op::Poll, Kind::Void, {}, 1);
  loop(integer(1'000'000), [](Node*) {});
  finish(a);
  optimise(graph);
  EXPECT_EQ(count(Op::Poll), 1U);
  EXPECT_EQ(count_in_loops(Op::Poll), 1U);
}

TEST_F(Polls, CodeThatMayRecurseKeepsItsEntryCheck) {
  add_with_state(Op::Poll, Kind::Void, {}, 1);
  finish(branch(
      less(a, b), [&] { return a; }, [&] { return call(a); }));
  remove_needless_polls(graph);
  EXPECT_EQ(count(Op::Poll), 1U);
}

}  // namespace
}  // namespace heddle::runtime::jit
