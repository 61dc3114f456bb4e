#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tests/gc/mock_host.hpp"

namespace heddle::gc {
namespace {

const MockShapes& shapes = MockShapes::get();
constexpr ReferenceLayout kLayout = MockShapes::kLayout;
using Roots = std::set<size_t>;

Ref referent(Ref reference) { return slot(reference, kLayout.referent); }

/// These tests allocate too little to cause a collection, so they hold references across `make`.
Ref make_reference(Mutator& mutator, const Shape& shape, Ref target) {
  const Ref reference = mutator.make(shape);
  store(reference, kLayout.referent, target);
  return reference;
}

/// Empties the pending list as the reference handler does, and returns the indices of the roots that were on it.
Roots take_pending(Mutator& mutator) {
  Roots pending;
  for (Ref reference = mutator.heap.take_pending_references(); reference;) {
    const auto root = std::find(mutator.roots.begin(), mutator.roots.end(), reference);
    EXPECT_TRUE(pending.insert(root - mutator.roots.begin()).second);
    reference = std::exchange(slot(reference, kLayout.discovered), Ref());
  }
  return pending;
}

Roots collect_pending(Mutator& mutator) {
  mutator.collect();
  EXPECT_EQ(mutator.host.told_of_pending, mutator.heap.has_pending_references());
  return take_pending(mutator);
}

class ReferenceConformance : public testing::TestWithParam<std::string> {
 protected:
  static void run(const std::function<void(Mutator&)>& body) {
    MockHost(small_heap(4 * kMiB, GetParam() + ":verify=true")).run(body);
  }
};
INSTANTIATE_TEST_SUITE_P(, ReferenceConformance, testing::ValuesIn(collectors_under_test()));

TEST_P(ReferenceConformance, FollowAStronglyReachableReferent) {
  run([](Mutator& mutator) {
    mutator.roots[0] = mutator.make(shapes.leaf);
    size_t count = 0;
    for (const Shape* shape : {&shapes.soft, &shapes.weak, &shapes.finalizer, &shapes.phantom}) {
      mutator.roots[++count] = make_reference(mutator, *shape, mutator.roots[0]);
    }
    EXPECT_EQ(collect_pending(mutator), Roots{});
    for (const Ref reference : mutator.roots.subspan(1, count)) EXPECT_EQ(referent(reference), mutator.roots[0]);
  });
}

TEST_P(ReferenceConformance, AnUnreachableOrClearedOneIsNeverPending) {
  run([](Mutator& mutator) {
    make_reference(mutator, shapes.weak, mutator.make(shapes.leaf));
    mutator.roots[0] = make_reference(mutator, shapes.weak, Ref());
    EXPECT_EQ(collect_pending(mutator), Roots{});
  });
}

TEST_P(ReferenceConformance, SoftOnesAreClearedOnlyWhenMemoryIsShort) {
  run([](Mutator& mutator) {
    const Ref cached = mutator.make_array(shapes.bytes, 3 * kMiB);
    mutator.roots[0] = make_reference(mutator, shapes.soft, cached);
    mutator.roots[1] = make_reference(mutator, shapes.weak, cached);
    for (int i = 0; i < 4; ++i) ASSERT_TRUE(mutator.make_array(shapes.bytes, kMiB / 2));
    EXPECT_EQ(collect_pending(mutator), Roots{});
    EXPECT_TRUE(referent(mutator.roots[0]));

    EXPECT_TRUE(mutator.make_array(shapes.bytes, 2 * kMiB));
    EXPECT_EQ(take_pending(mutator), (Roots{0, 1}));
    EXPECT_FALSE(referent(mutator.roots[0]));
  });
}

TEST_P(ReferenceConformance, WeakThenFinalThenPhantom) {
  run([](Mutator& mutator) {
    const Ref object = mutator.make(shapes.pair);
    const Ref child = mutator.make(shapes.leaf);
    store(object, MockShapes::kLeft, child);
    Ref& weak = mutator.roots[0] = make_reference(mutator, shapes.weak, child);
    Ref& finalizer = mutator.roots[1] = make_reference(mutator, shapes.finalizer, object);
    Ref& phantom = mutator.roots[2] = make_reference(mutator, shapes.phantom, child);
    mutator.host.weak_roots = {child};

    EXPECT_EQ(collect_pending(mutator), (Roots{0, 1}));
    EXPECT_FALSE(referent(weak));
    EXPECT_EQ(slot(finalizer, kLayout.next), finalizer);
    EXPECT_EQ(referent(phantom), slot(referent(finalizer), MockShapes::kLeft));
    EXPECT_EQ(mutator.host.weak_roots[0], referent(phantom));

    EXPECT_EQ(collect_pending(mutator), Roots{}) << "an inactive final reference is a strong one";

    store(finalizer, kLayout.referent, Ref());
    EXPECT_EQ(collect_pending(mutator), Roots{2});
    EXPECT_FALSE(referent(phantom));
    EXPECT_FALSE(mutator.host.weak_roots[0]);
  });
}

TEST_P(ReferenceConformance, ObjectsThatReachEachOtherAreFinalizedTogether) {
  run([](Mutator& mutator) {
    const Ref first = mutator.make(shapes.pair);
    const Ref second = mutator.make(shapes.pair);
    store(first, MockShapes::kLeft, second);
    store(second, MockShapes::kLeft, first);
    mutator.roots[0] = make_reference(mutator, shapes.finalizer, first);
    mutator.roots[1] = make_reference(mutator, shapes.finalizer, second);
    mutator.roots[2] = make_reference(mutator, shapes.finalizer, first);
    EXPECT_EQ(collect_pending(mutator), (Roots{0, 1, 2}));
  });
}

TEST_P(ReferenceConformance, OneInsideAResurrectedObjectKeepsItsReferentForACycle) {
  run([](Mutator& mutator) {
    const Ref object = mutator.make(shapes.pair);
    store(object, MockShapes::kLeft, make_reference(mutator, shapes.weak, mutator.make(shapes.leaf)));
    mutator.roots[0] = make_reference(mutator, shapes.finalizer, object);

    EXPECT_EQ(collect_pending(mutator), Roots{0});
    mutator.roots[1] = slot(referent(mutator.roots[0]), MockShapes::kLeft);
    EXPECT_EQ(&referent(mutator.roots[1])->shape(), &shapes.leaf);
    EXPECT_EQ(collect_pending(mutator), Roots{1});
  });
}

TEST_P(ReferenceConformance, ThePendingListIsARootAndGrowsUntilTaken) {
  run([](Mutator& mutator) {
    for (int i = 0; i < 3; ++i) {
      mutator.roots[0] = make_reference(mutator, shapes.weak, mutator.make(shapes.leaf));
      mutator.collect();
    }
    int length = 0;
    for (Ref each = mutator.heap.take_pending_references(); each; each = slot(each, kLayout.discovered)) ++length;
    EXPECT_EQ(length, 3);
    EXPECT_FALSE(mutator.heap.has_pending_references());
  });
}

TEST(YoungCollections, SettleYoungReferencesAndKeepTheReferentsOfOldOnes) {
  MockHost(small_heap(4 * kMiB, "generational:verify=true")).run([](Mutator& mutator) {
    mutator.roots[0] = make_reference(mutator, shapes.weak, Ref());
    mutator.collect();
    store(mutator.roots[0], kLayout.referent, mutator.make(shapes.leaf));
    mutator.roots[1] = make_reference(mutator, shapes.weak, mutator.make(shapes.leaf));
    mutator.roots[2] = make_reference(mutator, shapes.finalizer, mutator.make(shapes.leaf));
    for (int round = 0; round < 3; ++round) mutator.await_collection();
    EXPECT_EQ(take_pending(mutator), (Roots{1, 2}));
    EXPECT_EQ(&referent(mutator.roots[0])->shape(), &shapes.leaf);
    EXPECT_EQ(&referent(mutator.roots[2])->shape(), &shapes.leaf);
    EXPECT_EQ(collect_pending(mutator), Roots{0});
  });
}

}  // namespace
}  // namespace heddle::gc
