#include <cmath>

#include "runtime/jit/ir/layout.hpp"
#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class Folding : public GraphTest {
 protected:
  Node* real(double value) { return graph.constant(Kind::Double, std::bit_cast<int64_t>(value)); }
  Node* is_instance(Node* object, const Class& type, bool if_null = false) {
    return code->add(Op::InstanceOf, Kind::Int, {object, graph.metadata(type)}, if_null ? 1 : 0);
  }
};

TEST_F(Folding, ComputesConstantsAsJavaDoes) {
  EXPECT_EQ(plus(integer(INT32_MAX), 1), integer(INT32_MIN));
  EXPECT_EQ(binary(Op::Div, integer(INT32_MIN), integer(-1)), integer(INT32_MIN));
  EXPECT_EQ(binary(Op::Shl, integer(1), integer(33)), integer(2));
  EXPECT_EQ(code->narrow(BasicType::Byte, integer(0x180)), integer(-128));
  EXPECT_EQ(code->add(Op::Convert, Kind::Int, {real(NAN)}), integer(0));
  EXPECT_EQ(code->add(Op::Convert, Kind::Int, {real(1e30)}), integer(INT32_MAX));
  EXPECT_EQ(code->add(Op::Equal, Kind::Int, {real(0.0), real(-0.0)}), integer(1));
  EXPECT_EQ(code->add(Op::Equal, Kind::Int, {real(NAN), real(NAN)}), integer(0));
}

TEST_F(Folding, LeavesADivisionByZeroAndANanToTheMachine) {
  EXPECT_EQ(binary(Op::Div, integer(1), integer(0))->op, Op::Div);
  EXPECT_EQ(binary(Op::Div, real(0), real(0))->op, Op::Div);
}

TEST_F(Folding, UsesTheIdentitiesOfIntegers) {
  Node* a = parameter();
  Node* b = parameter();
  EXPECT_EQ(plus(plus(a, 5), -5), a);
  EXPECT_EQ(binary(Op::Sub, binary(Op::Add, a, b), b), a);
  EXPECT_EQ(binary(Op::Xor, a, a), integer(0));
  EXPECT_EQ(binary(Op::Mul, integer(8), a), binary(Op::Shl, a, integer(3)));
  EXPECT_EQ(code->add(Op::Convert, Kind::Int, {code->add(Op::Convert, Kind::Long, {a})}), a);
  Node* wide = parameter(Kind::Long);
  EXPECT_NE(code->add(Op::Convert, Kind::Long, {code->add(Op::Convert, Kind::Int, {wide})}), wide);
  EXPECT_NE(binary(Op::Shl, wide, integer(32)), wide);
}

TEST_F(Folding, UsesNoneOfThemForReals) {
  Node* a = parameter(Kind::Double);
  EXPECT_NE(binary(Op::Add, a, real(0)), a);
  EXPECT_FALSE(binary(Op::Sub, a, a)->is_constant());
  EXPECT_FALSE(code->add(Op::Equal, Kind::Int, {a, a})->is_constant());
  EXPECT_NE(binary(Op::Add, binary(Op::Add, a, real(1)), real(2)), binary(Op::Add, a, real(3)));
}

TEST_F(Folding, KeepsTheWayThatAComparisonGoesForNan) {
  Node* a = parameter(Kind::Double);
  Node* b = parameter(Kind::Double);
  const jit::Test false_for_nan = less(code->add(Op::Order, Kind::Int, {a, b}, 1), integer(0));
  EXPECT_EQ(false_for_nan.condition, code->add(Op::Less, Kind::Int, {a, b}));
  EXPECT_FALSE(false_for_nan.is_negated);
  const jit::Test true_for_nan = less(code->add(Op::Order, Kind::Int, {a, b}, -1), integer(0));
  EXPECT_EQ(true_for_nan.condition, code->add(Op::LessOrEqual, Kind::Int, {b, a}));
  EXPECT_TRUE(true_for_nan.is_negated);
}

TEST_F(Folding, DecidesTypeTestsButForNull) {
  Node* circle = instance_of(types().circle);
  EXPECT_EQ(is_instance(circle, types().shape), integer(1));
  EXPECT_EQ(is_instance(circle, types().text), integer(0));
  EXPECT_EQ(is_instance(circle, types().interface)->op, Op::InstanceOf);
  Node* maybe = parameter(Kind::Ref);
  maybe->facts = Facts::instance_or_null(types().circle);
  EXPECT_EQ(is_instance(maybe, types().shape, true), integer(1));
  EXPECT_EQ(is_instance(maybe, types().text, true), code->add(Op::Equal, Kind::Int, {maybe, graph.null()}));
  EXPECT_FALSE(is_instance(maybe, types().shape)->is_constant());
}

TEST_F(Folding, APassedCastDoesNotRuleOutNull) {
  Node* object = parameter(Kind::Ref);
  guard({is_instance(object, types().shape, true)});
  EXPECT_TRUE(code->facts(object).is_instance_of(types().shape));
  EXPECT_FALSE(code->facts(object).is_non_null());
  guard({is_instance(object, types().circle)});
  EXPECT_TRUE(code->facts(object).is_non_null());
}

TEST_F(Folding, AMaskedIndexNeedsNoCheckUnlessTheArrayMayBeEmpty) {
  Node* array = instance_of(types().ints);
  Node* index = binary(Op::And, parameter(), plus(length_of(array), -1));
  EXPECT_FALSE(code->compare(Op::Below, index, length_of(array)).condition->is_constant());
  guard(less(integer(0), length_of(array)));
  EXPECT_EQ(check_index(array, index), nullptr);
}

TEST_F(Folding, ReadsMetadataOnlyOnceItIsSet) {
  const auto word_at = [&](int32_t offset) {
    Node* load = graph.make_node(Op::Load, Kind::Int, {graph.metadata(types().circles)}, offset);
    load->aliasing = Aliasing::Final;
    load->type = BasicType::Int;
    return code->add(load);
  };
  EXPECT_EQ(word_at(offset_in<Class>(&Class::component)), graph.metadata(types().circle));
  EXPECT_EQ(word_at(offset_in<Class>(&Class::vtable))->op, Op::Load);
}

using Guards = GraphTest;

TEST_F(Guards, ThatOthersImplyAreDropped) {
  Node* a = parameter();
  EXPECT_NE(guard(less(a, integer(10))), nullptr);
  EXPECT_EQ(guard(less(a, integer(10))), nullptr);
  EXPECT_EQ(guard(less(a, integer(20))), nullptr);
  EXPECT_NE(guard(less(a, integer(9))), nullptr);
}

TEST_F(Guards, ASignedTestCoversAnIndexOnlyIfThatIsNotNegative) {
  Node* array = instance_of(types().ints);
  Node* any = parameter();
  Node* natural = parameter_between(0, INT32_MAX);
  for (Node* index : {any, natural}) guard(less(index, length_of(array)));
  EXPECT_NE(check_index(array, any), nullptr);
  EXPECT_EQ(check_index(array, natural), nullptr);
}

TEST_F(Guards, OneThatCannotPassEndsTheBlock) {
  guard(less(parameter_between(5, 9), integer(5)));
  EXPECT_EQ(code->block(), nullptr);
  EXPECT_EQ(count(Op::Trap), 1U);
}

using Dominance = GraphTest;

TEST_F(Dominance, WhatABranchProvesHoldsOnlyUnderIt) {
  Node* a = parameter();
  const auto expecting = [&](Facts facts) {
    return [=, this] {
      EXPECT_EQ(code->facts(a), facts);
      return nullptr;
    };
  };
  branch(less(a, integer(0)), expecting({INT32_MIN, -1}), expecting({0, INT32_MAX}));
  EXPECT_EQ(code->facts(a), Facts::any(Kind::Int));
}

TEST_F(Dominance, AValueIsReusedOnlyWhereItHasBeenComputed) {
  Node* a = parameter();
  Node* before = plus(a, 1);
  const auto arm = [&] {
    EXPECT_EQ(plus(a, 1), before);
    return plus(a, 2);
  };
  const Node* merged = branch(less(parameter(), a), arm, arm);
  EXPECT_NE(merged->input(0), merged->input(1));
  EXPECT_EQ(plus(a, 2)->block, code->block());
}

}  // namespace
}  // namespace heddle::runtime::jit
