#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class EscapeAnalysis : public GraphTest {
 protected:
  const Field& x = types().x;
  Node* value = parameter();
  Node* object = allocate(types().shape);
};

TEST_F(EscapeAnalysis, ReplacesAnObjectWithItsFields) {
  store(object, x, value);
  call(value);
  const Node* end = finish(binary(Op::Add, load(object, x), load(object, types().y)));
  optimise(graph);
  EXPECT_EQ(count(Op::New) + count(Op::Load) + count(Op::Store), 0U);
  EXPECT_EQ(end->input(0), value);
}

TEST_F(EscapeAnalysis, KeepsWhateverEscapesOrHasAnIdentity) {
  const auto made = [&] { return allocate(types().shape); };
  call(made());
  store(instance_of(types().shape), types().next, made());
  add_with_state(Op::MonitorEnter, Kind::Void, {made()});
  guard(code->compare(Op::Equal, made(), instance_of(types().shape)));
  call(branch(less(value, integer(0)), made, made));
  finish(object);
  EXPECT_FALSE(replace_local_objects(graph));
  EXPECT_EQ(count(Op::New), 7U);
}

TEST_F(EscapeAnalysis, MergesAFieldWherePathsMeet) {
  branch(
      less(value, integer(0)), [&] { return store(object, x, value); }, [] { return nullptr; });
  const Node* end = finish(load(object, x));
  ASSERT_TRUE(replace_local_objects(graph));
  ASSERT_EQ(end->input(0)->op, Op::Phi);
  EXPECT_EQ(end->input(0)->input(0), value);
  EXPECT_EQ(end->input(0)->input(1), integer(0));
}

TEST_F(EscapeAnalysis, CarriesAFieldRoundALoop) {
  store(object, x, value);
  Node* next = nullptr;
  loop(parameter(), [&](Node*) { store(object, x, next = plus(load(object, x), 3)); });
  const Node* end = finish(load(object, x));
  ASSERT_TRUE(replace_local_objects(graph));
  Node* phi = end->input(0);
  ASSERT_EQ(phi->op, Op::Phi);
  EXPECT_EQ(phi->input(0), value);
  EXPECT_EQ(phi->input(1), next);
  EXPECT_EQ(next->input(0), phi);
}

TEST_F(EscapeAnalysis, EachTrapSeesTheFieldsAsTheyWereThere) {
  const Node* before = guard(less(value, integer(9)), {object});
  Node* stored = plus(value, 1);
  store(object, x, stored);
  const Node* after = guard(less(value, integer(5)), {object});
  finish(value);
  optimise(graph);
  ASSERT_EQ(object->op, Op::Virtual);
  EXPECT_EQ(before->contents_of(*object)[0].value, integer(0));
  EXPECT_EQ(after->contents_of(*object)[0].value, stored);
  EXPECT_EQ(all(Op::Add), std::vector{stored}) << "what only the trap needs is not dead";
}

TEST_F(EscapeAnalysis, FindsAnObjectThatOnlyALocalOneHolds) {
  Node* inner = allocate(types().shape);
  store(inner, x, value);
  store(object, types().next, inner);
  call(value);
  const Node* end = finish(load(load(object, types().next), x));
  optimise(graph);
  EXPECT_EQ(count(Op::New), 0U);
  EXPECT_EQ(end->input(0), value);
}

TEST_F(EscapeAnalysis, TakesOnlyShortArraysWithConstantIndices) {
  store_element(allocate(types().ints, integer(4)), integer(3), value);
  Node* indexed = allocate(types().ints, integer(4));
  store_element(indexed, parameter_between(0, 3), value);
  Node* large = allocate(types().ints, integer(1000));
  Node* unknown = allocate(types().ints, parameter_between(0, 3));
  finish(value);
  replace_local_objects(graph);
  EXPECT_EQ(all(Op::NewArray), (std::vector{indexed, large, unknown}));
}

}  // namespace
}  // namespace heddle::runtime::jit
