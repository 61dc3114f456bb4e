#include "tests/runtime/jit/graphs.hpp"

namespace heddle::runtime::jit {
namespace {

class LoadElimination : public GraphTest {
 protected:
  const Field& x = types().x;
  Node* a = instance_of(types().shape);
  Node* b = instance_of(types().shape);
  Node* value = parameter();
};

TEST_F(LoadElimination, ReusesALoadAndForwardsAStore) {
  EXPECT_EQ(load(a, x), load(a, x));
  EXPECT_NE(load(a, x), load(b, x));
  store(a, x, value);
  EXPECT_EQ(load(a, x), value);
}

TEST_F(LoadElimination, ForgetsAFieldThatAnotherNameMayHaveWritten) {
  store(a, x, value);
  store(b, types().y, integer(1));
  EXPECT_EQ(load(a, x), value);
  store(b, x, integer(1));
  EXPECT_EQ(load(a, x)->op, Op::Load);
}

TEST_F(LoadElimination, TellsNewObjectsApart) {
  Node* first = allocate(types().shape);
  store(first, x, value);
  store(allocate(types().shape), x, integer(1));
  EXPECT_EQ(load(first, x), value);
}

TEST_F(LoadElimination, TellsElementsApartOnlyByConstantIndices) {
  Node* array = instance_of(types().ints);
  store_element(array, integer(0), value);
  store_element(instance_of(types().ints), integer(1), integer(7));
  EXPECT_EQ(load_element(array, integer(0)), value);
  store_element(array, parameter(), integer(7));
  EXPECT_EQ(load_element(array, integer(0))->op, Op::Load);
}

TEST_F(LoadElimination, StopsAtWhateverMayShowAnotherThreadsWrites) {
  const std::function<void()> barriers[] = {[&] { call(value); }, [&] { load(b, types().y, true); },
                                            [&] { code->add(Op::Fence, Kind::Void); },
                                            [&] { add_with_state(Op::MonitorEnter, Kind::Void, {b}); }};
  for (const auto& barrier : barriers) {
    const Node* before = load(a, x);
    barrier();
    EXPECT_NE(load(a, x), before);
  }
  EXPECT_NE(load(a, x, true), load(a, x, true));
}

TEST_F(LoadElimination, AnUnsafeStoreReachesOnlyWhatItsObjectMayHold) {
  const auto store_raw = [&](Node* base) {
    Node* node = graph.make_node(Op::Store, Kind::Void, {base, parameter(Kind::Long), value});
    node->aliasing = Aliasing::Raw;
    node->type = BasicType::Byte;
    code->add(node);
  };
  Node* array = instance_of(types().ints);
  const Node* element = load_element(array, integer(0));
  store_raw(graph.null());
  EXPECT_EQ(load_element(array, integer(0)), element);
  store_raw(instance_of(types().ints));
  EXPECT_NE(load_element(array, integer(0)), element);
  const Node* field = load(a, x);
  store_raw(parameter(Kind::Ref));
  EXPECT_NE(load(a, x), field);
}

TEST_F(LoadElimination, KeepsPastABranchWhatBothArmsAgreeOn) {
  store(a, x, value);
  store(a, types().y, value);
  branch(
      less(value, integer(0)), [&] { return store(a, x, integer(1)); }, [] { return nullptr; });
  EXPECT_EQ(load(a, types().y), value);
  EXPECT_EQ(load(a, x)->op, Op::Load);
}

class FreshStores : public GraphTest {
 protected:
  Node* old = instance_of(types().shape);
  Node* fresh = allocate(types().shape);

  void simplify() {
    finish(fresh);
    simplify_fresh_stores(graph);
  }
};

TEST_F(FreshStores, NeedNoBarrierButOthersDo) {
  guard(less(parameter(), integer(0)));
  const Node* into_fresh = store(fresh, types().next, old);
  const Node* into_old = store(old, types().next, fresh);
  simplify();
  EXPECT_FALSE(into_fresh->needs_barrier);
  EXPECT_TRUE(into_old->needs_barrier);
}

TEST_F(FreshStores, NeedOneOnceACollectionMayHaveRun) {
  const Node* after_allocation = store(fresh, types().next, allocate(types().shape));
  Node* second = allocate(types().shape);
  add_with_state(Op::Poll, Kind::Void);
  const Node* after_poll = store(second, types().next, old);
  simplify();
  EXPECT_TRUE(after_allocation->needs_barrier);
  EXPECT_TRUE(after_poll->needs_barrier);
}

TEST_F(FreshStores, NeedOneInAnArrayThatMayBeBornOld) {
  const Node* into_short = store_element(allocate(types().shapes, integer(4)), integer(0), old);
  const Node* into_any = store_element(allocate(types().shapes, parameter_between(1, INT32_MAX)), integer(0), old);
  simplify();
  EXPECT_FALSE(into_short->needs_barrier);
  EXPECT_TRUE(into_any->needs_barrier);
}

TEST_F(FreshStores, OfZeroGoUnlessTheyUndoAStore) {
  store(fresh, types().x, integer(0));
  Node* sets = store(fresh, types().y, integer(5));
  Node* clears = store(fresh, types().y, integer(0));
  simplify();
  EXPECT_EQ(all(Op::Store), (std::vector{sets, clears}));
}

class Fences : public GraphTest {
 protected:
  Node* old = instance_of(types().shape);

  /// Returns its fence.
  Node* store_volatile(Node* object) {
    store(object, types().x, parameter())->is_ordered = true;
    return code->add(Op::Fence, Kind::Void, {}, 1);
  }

  std::vector<Node*> remaining() {
    finish(old);
    remove_needless_fences(graph);
    std::vector<Node*> fences = all(Op::Fence);
    std::erase_if(fences, [](const Node* fence) { return fence->constant == 0; });
    return fences;
  }
};

TEST_F(Fences, GoUntilTheObjectIsPublishedOnSomePath) {
  Node* fresh = allocate(types().shape);
  store_volatile(fresh);
  const auto publish = [&] {
    store(old, types().next, fresh);
    return nullptr;
  };
  branch(less(parameter(), integer(0)), publish, [] { return nullptr; });
  Node* needed = store_volatile(fresh);
  EXPECT_EQ(remaining(), std::vector{needed});
}

TEST_F(Fences, MergeUnlessAVolatileLoadOrACallLiesBetween) {
  store_volatile(old);
  load(old, types().y);
  Node* before_load = store_volatile(old);
  load(old, types().y, true);
  Node* before_call = store_volatile(old);
  call(old);
  Node* last = store_volatile(old);
  EXPECT_EQ(remaining(), (std::vector{before_load, before_call, last}));
}

TEST_F(Fences, ThatWereAskedForStay) {
  Node* asked_for = code->add(Op::Fence, Kind::Void, {}, 1);
  load(old, types().y);
  Node* last = store_volatile(old);
  EXPECT_EQ(remaining(), (std::vector{asked_for, last}));
}

}  // namespace
}  // namespace heddle::runtime::jit
