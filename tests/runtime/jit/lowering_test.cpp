#include "runtime/jit/x64/lowering.hpp"
#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class Division : public GraphTest {
 protected:
  /// Checks quotients and remainders by many constants where a wrong multiplier would show: beside the divisor's
  /// smallest and largest multiples.
  void check(Kind kind, int64_t least) {
    const Facts any = Facts::any(kind);
    std::vector<int64_t> divisors{any.min, any.max, -any.max, 641, 1'000'000'007};
    for (int64_t divisor = 1; divisor <= 130; divisor++) divisors.insert(divisors.end(), {divisor, -divisor});
    for (int64_t power = any.max / 2 + 1; power > 130; power /= 2) {
      divisors.insert(divisors.end(), {power - 1, power, power + 1, -power, -power - 1});
    }
    Node* dividend = parameter(kind);
    dividend->facts.min = least;
    std::vector<std::array<Input, 2>> results;
    for (const int64_t divisor : divisors) {
      Node* constant = graph.constant(kind, divisor);
      results.push_back({binary(Op::Div, dividend, constant), binary(Op::Rem, dividend, constant)});
    }
    finish(dividend);
    x64::lower(graph);
    EXPECT_LE(count(Op::Div), 1U) << "only the least value is left to the instruction";
    EXPECT_EQ(count(Op::Rem), 0U);

    for (size_t i = 0; i < divisors.size(); i++) {
      const __int128 divisor = divisors[i];
      const __int128 last = any.max / divisor * divisor;
      for (const __int128 near : {__int128{0}, divisor, -divisor, last, -last, __int128{any.min}, __int128{any.max}}) {
        for (const __int128 value : {near - 1, near, near + 1}) {
          if (value < least || value > any.max) continue;
          const std::array arguments{static_cast<int64_t>(value)};
          const int64_t quotient = value / divisor > any.max ? any.min : static_cast<int64_t>(value / divisor);
          ASSERT_EQ(compute(*results[i][0], arguments), quotient) << arguments[0] << " / " << divisors[i];
          ASSERT_EQ(compute(*results[i][1], arguments), static_cast<int64_t>(value % divisor))
              << arguments[0] << " % " << divisors[i];
        }
      }
    }
  }
};

TEST_F(Division, OfIntsByConstantsIsExact) { check(Kind::Int, INT32_MIN); }
TEST_F(Division, OfLongsByConstantsIsExact) { check(Kind::Long, INT64_MIN); }
TEST_F(Division, OfIntsThatAreNotNegativeIsExact) { check(Kind::Int, 0); }
TEST_F(Division, OfLongsThatAreNotNegativeIsExact) { check(Kind::Long, 0); }

TEST_F(Division, ByAVariableOrOfRealsIsLeftToTheInstruction) {
  binary(Op::Div, parameter(Kind::Double), graph.constant(Kind::Double, std::bit_cast<int64_t>(3.0)));
  finish(binary(Op::Div, parameter(), parameter_between(1, 9)));
  x64::lower(graph);
  EXPECT_EQ(count(Op::Div), 2U);
}

using Lowering = GraphTest;

TEST_F(Lowering, MovesNoTestAgainstAnUnknownClassPastACall) {
  const auto test_against = [&](Node* type) {
    return code->add(Op::InstanceOf, Kind::Int, {parameter(Kind::Ref), type});
  };
  const Node* adjacent = guard({test_against(parameter())});
  Node* of_constant = test_against(graph.metadata(types().shape));
  Node* of_unknown = test_against(parameter());
  Node* result = call(integer(0));
  const Node* constant = guard({of_constant});
  const Node* unknown = guard({of_unknown});
  finish(result);
  x64::lower(graph);
  EXPECT_EQ(adjacent->condition->op, Op::InstanceOf);
  EXPECT_EQ(constant->condition, of_constant);
  EXPECT_EQ(unknown->input(1), of_unknown);
}

}  // namespace
}  // namespace heddle::runtime::jit
