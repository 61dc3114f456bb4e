#include <algorithm>

#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

TEST(Facts, ARangeThatMayWrapSaysNothing) {
  EXPECT_EQ(Facts::between(Kind::Int, -1, INT32_MAX), (Facts{-1, INT32_MAX}));
  EXPECT_EQ(Facts::between(Kind::Int, 1, int64_t{INT32_MAX} + 1), Facts::any(Kind::Int));
  EXPECT_EQ(Facts::between(Kind::Long, __int128{INT64_MIN} - 1, 0), Facts::any(Kind::Long));
}

TEST(Facts, BothKeepsTheNarrowerRangeAndType) {
  EXPECT_EQ(both({0, 10}, {5, 20}), (Facts{5, 10}));
  const Facts shape = Facts::instance_or_null(types().shape);
  const Facts circle = Facts::instance_or_null(types().circle);
  EXPECT_EQ(both(shape, circle), circle);
  EXPECT_EQ(both(circle, shape), circle);
  EXPECT_EQ(both(shape, Facts::exactly(types().shape)), Facts::exactly(types().shape));
}

TEST(Facts, EitherKeepsWhatIsCommon) {
  EXPECT_EQ(either({0, 3}, {7, 9}), (Facts{0, 9}));
  const Facts circle = Facts::exactly(types().circle);
  EXPECT_EQ(either(circle, Facts::exactly(types().square)), (Facts{1, UINT32_MAX, &types().shape, false}));
  EXPECT_EQ(either(circle, {0, 0}), (Facts{0, UINT32_MAX, &types().circle, true}));
  EXPECT_EQ(either(circle, Facts::any(Kind::Ref)), Facts::any(Kind::Ref));
}

TEST(Facts, OnlyATypeWithNoSubtypeIsExact) {
  EXPECT_TRUE(Facts::instance_or_null(types().square).is_exact);
  EXPECT_TRUE(Facts::instance_or_null(types().ints).is_exact);
  EXPECT_FALSE(Facts::instance_or_null(types().circle).is_exact);
  EXPECT_FALSE(Facts::instance_or_null(types().circles).is_exact);
}

TEST(Facts, ExcludeOnlyWhatNoSubtypeCouldBe) {
  const Facts shape = Facts::instance_or_null(types().shape);
  EXPECT_TRUE(shape.excludes(types().text));
  EXPECT_FALSE(shape.excludes(types().circle));
  EXPECT_FALSE(shape.excludes(types().interface));
  EXPECT_TRUE(Facts::exactly(types().shape).excludes(types().circle));
  EXPECT_TRUE(Facts::exactly(types().shape).excludes(types().interface));
  EXPECT_FALSE(Facts::instance_or_null(types().shapes).excludes(types().circles));
  EXPECT_TRUE(Facts::instance_or_null(types().shapes).excludes(types().ints));
}

using Inference = GraphTest;

/// Whatever the reducer makes of an operation on two ranges must have its value, and facts that allow that value.
TEST_F(Inference, HoldsAtTheEndsOfEveryPairOfRanges) {
  constexpr int64_t kMin = INT32_MIN;
  constexpr int64_t kMax = INT32_MAX;
  const std::vector<Facts> ranges{{kMin, kMax}, {kMin, -1}, {kMin, kMin}, {-9, -2},        {-1, -1}, {-5, 6},
                                  {0, 0},       {0, 1},     {0, 255},     {0, kMax},       {1, 1},   {3, 40},
                                  {8, 8},       {31, 31},   {32, 32},     {kMax - 2, kMax}};
  const auto samples = [](const Facts& range) {
    return std::array{range.min, range.max, (range.min + range.max) / 2, std::min(range.min + 1, range.max)};
  };
  for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::And, Op::Or, Op::Xor, Op::Shl, Op::Shr, Op::Ushr,
                      Op::Equal, Op::Less, Op::Below}) {
    for (const Facts& left : ranges) {
      for (const Facts& right : ranges) {
        Node* a = code->add(Op::Parameter, Kind::Int, {}, 0);
        Node* b = code->add(Op::Parameter, Kind::Int, {}, 1);
        a->facts = left;
        b->facts = right;
        const Node* plain = graph.make_node(op, Kind::Int, {a, b});
        const Node* reduced = binary(op, a, b);
        for (const int64_t x : samples(left)) {
          for (const int64_t y : samples(right)) {
            if (y == 0 && (op == Op::Div || op == Op::Rem)) continue;
            const int64_t value = compute(*plain, std::array{x, y});
            ASSERT_EQ(compute(*reduced, std::array{x, y}), value) << name_of(op) << ' ' << x << ' ' << y;
            ASSERT_TRUE(code->facts(reduced).contains(value)) << name_of(op) << ' ' << x << ' ' << y;
          }
        }
      }
    }
  }
}

TEST_F(Inference, BoundsMasksShiftsAndRemainders) {
  Node* value = parameter();
  EXPECT_EQ(code->facts(binary(Op::And, value, integer(12))), (Facts{0, 12}));
  EXPECT_EQ(code->facts(binary(Op::Ushr, value, integer(24))), (Facts{0, 255}));
  EXPECT_EQ(code->facts(binary(Op::Rem, value, integer(10))), (Facts{-9, 9}));
}

TEST_F(Inference, ACounterThatCannotWrapKeepsItsStart) {
  EXPECT_EQ(loop(parameter(), [](Node*) {})->facts.min, 0);
  Node* limit = parameter();
  EXPECT_EQ(loop(
                integer(50), [&](Node* i) { return less(limit, i); }, -1, [](Node*) {})
                ->facts.max,
            50);
}

TEST_F(Inference, ACounterThatMayWrapDoesNot) {
  Node* limit = parameter();
  EXPECT_LT(loop(
                integer(0), [&](Node* i) { return less(i, limit); }, 2, [](Node*) {})
                ->facts.min,
            0);
  EXPECT_LT(loop(
                integer(0), [&](Node* i) { return !less(limit, i); }, 1, [](Node*) {})
                ->facts.min,
            0);
}

}  // namespace
}  // namespace heddle::runtime::jit
