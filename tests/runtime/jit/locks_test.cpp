#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class Locks : public GraphTest {
 protected:
  void enter(Node* object) { add_with_state(Op::MonitorEnter, Kind::Void, {object}); }
  Node* exit(Node* object) { return add_with_state(Op::MonitorExit, Kind::Void, {object}); }
  Node* write_under_lock(Node* object) {
    enter(object);
    store(object, types().x, value);
    exit(object);
    return nullptr;
  }

  Node* value = parameter();
  Node* shared = instance_of(types().shape);
};

TEST_F(Locks, ALocalObjectLosesItsLocksAndThenItsAllocation) {
  Node* object = allocate(types().shape);
  write_under_lock(object);
  const Node* end = finish(load(object, types().x));
  optimise(graph);
  EXPECT_EQ(count(Op::New) + count(Op::MonitorEnter) + count(Op::MonitorExit), 0U);
  EXPECT_TRUE(object->skips_locks);
  EXPECT_EQ(end->input(0), value);
}

TEST_F(Locks, AnObjectThatGetsOutKeepsThem) {
  const auto locked = [&] {
    Node* object = allocate(types().shape);
    write_under_lock(object);
    return object;
  };
  store(shared, types().next, locked());
  add_with_state(Op::Call, Kind::Int, {value, locked()});
  load(branch(less(value, integer(0)), locked, locked), types().x);
  finish(locked());
  remove_local_locks(graph);
  EXPECT_EQ(count(Op::MonitorEnter), 5U);
  for (const Node* object : all(Op::New)) EXPECT_FALSE(object->skips_locks);
}

TEST_F(Locks, ASeededRunKeepsThemAll) {
  graph.is_seeded = true;
  Node* object = allocate(types().shape);
  write_under_lock(object);
  write_under_lock(object);
  finish(value);
  optimise(graph);
  EXPECT_EQ(count(Op::MonitorEnter), 2U);
}

TEST_F(Locks, NeighboursMergeUnlessTheFrameCanBeSeenBetweenThem) {
  write_under_lock(shared);
  store(shared, types().y, value);
  write_under_lock(shared);
  guard(less(value, integer(9)));
  write_under_lock(shared);
  write_under_lock(instance_of(types().shape));
  finish(value);
  merge_adjacent_locks(graph);
  EXPECT_EQ(count(Op::MonitorEnter), 3U);
  EXPECT_EQ(count(Op::MonitorExit), 3U);
}

TEST_F(Locks, TheExitMovesToTheSideOfABranchThatDoesNotLock) {
  enter(shared);
  const Node* first_exit = exit(shared);
  const Block* fork = first_exit->block;
  branch(
      less(value, integer(0)), [&] { return write_under_lock(shared); }, [] { return nullptr; });
  finish(value);
  merge_adjacent_locks(graph);
  EXPECT_EQ(count(Op::MonitorEnter), 1U);
  EXPECT_EQ(count(Op::MonitorExit), 2U);
  EXPECT_EQ(fork->successors[1]->nodes.front(), first_exit);
}

TEST_F(Locks, EachRoundOfALoopReleasesItsLock) {
  loop(parameter(), [&](Node*) { write_under_lock(shared); });
  finish(value);
  merge_adjacent_locks(graph);
  EXPECT_EQ(count_in_loops(Op::MonitorExit), 1U);
}

}  // namespace
}  // namespace heddle::runtime::jit
