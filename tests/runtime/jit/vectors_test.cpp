#include "runtime/jit/ir/vector_program.hpp"
#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class Vectors : public GraphTest {
 protected:
  /// The program for a loop with this body, or null if it stays scalar.
  const VectorProgram* vectorised(const std::function<void(Node*)>& body, int step = 1) {
    const auto marked_body = [&](Node* i) {
      body(i);
      code->add(Op::RoundEnd, Kind::Void, {i, plus(i, step)});
    };
    loop(
        integer(0), [&](Node* i) { return less(i, limit); }, step, marked_body);
    finish(limit);
    vectorise(graph, *find_loops(graph)[0]);
    return count(Op::VectorLoop) != 0 ? reinterpret_cast<VectorProgram*>(all(Op::VectorLoop)[0]->constant) : nullptr;
  }

  Node* load_byte(Node* i) { return load_element(from, i, BasicType::Byte); }
  void store_byte(Node* i, Node* value) {
    store_element(to, i, code->narrow(BasicType::Byte, value))->type = BasicType::Byte;
  }

  Node* limit = parameter();
  Node* from = instance_of(types().ints);
  Node* to = instance_of(types().ints);
};

TEST_F(Vectors, TakeAMapOverElementsAndLeaveTheScalarLoopItsPoll) {
  const VectorProgram* program =
      vectorised([&](Node* i) { store_element(to, i, binary(Op::Xor, load_element(from, i), limit)); });
  ASSERT_NE(program, nullptr);
  std::vector<Op> ops;
  for (const VectorProgram::Step& step : program->steps) ops.push_back(step.op);
  EXPECT_EQ(ops, (std::vector{Op::Load, Op::Parameter, Op::Xor, Op::Store}));
  EXPECT_EQ(program->lanes, 8);
  EXPECT_EQ(count_in_loops(Op::Store), 1U);
  EXPECT_EQ(count_in_loops(Op::Poll), 1U);
}

TEST_F(Vectors, PackBytesWhoseHigherBitsDoNotMatter) {
  const VectorProgram* program = vectorised([&](Node* i) { store_byte(i, binary(Op::Add, load_byte(i), limit)); });
  ASSERT_NE(program, nullptr);
  EXPECT_EQ(program->lanes, 32);
}

TEST_F(Vectors, WidenBytesThatAreShiftedRight) {
  const VectorProgram* program =
      vectorised([&](Node* i) { store_byte(i, binary(Op::Ushr, load_byte(i), integer(3))); });
  ASSERT_NE(program, nullptr);
  EXPECT_EQ(program->lanes, 8);
}

TEST_F(Vectors, LeaveALoopThatMayReadWhatAnEarlierRoundWrote) {
  EXPECT_EQ(vectorised([&](Node* i) { store_element(to, plus(i, 1), load_element(from, i)); }), nullptr);
}

TEST_F(Vectors, LeaveALoopThatStillHasACheck) {
  const auto checked = [&](Node* i) {
    check_index(to, i);
    store_element(to, i, limit);
  };
  EXPECT_EQ(vectorised(checked), nullptr);
}

TEST_F(Vectors, LeaveALoopThatStoresItsCounter) {
  EXPECT_EQ(vectorised([&](Node* i) { store_element(to, i, plus(i, 1)); }), nullptr);
}

TEST_F(Vectors, LeaveALoopThatSkipsElements) {
  EXPECT_EQ(vectorised([&](Node* i) { store_element(to, i, limit); }, 2), nullptr);
}

TEST_F(Vectors, LeaveReferencesToTheirBarriers) {
  EXPECT_EQ(vectorised([&](Node* i) { store_element(to, i, from); }), nullptr);
}

}  // namespace
}  // namespace heddle::runtime::jit
