#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "gc/collector.hpp"
#include "tests/gc/mock_host.hpp"
#include "threading/scheduler.hpp"

namespace heddle::gc {
namespace {

const MockShapes& shapes = MockShapes::get();

void make_garbage(Mutator& mutator, size_t bytes) {
  for (size_t made = 0; made < bytes; made += shapes.wide.instance_size) ASSERT_TRUE(mutator.make(shapes.wide));
}

TEST(Heap, CountsWhatIsAllocatedAndCopied) {
  MockHost host(small_heap(8 * kMiB));
  host.run([](Mutator& mutator) {
    for (int i = 0; i < 100; ++i) {
      mutator.push(mutator.roots[0]);
      mutator.make(shapes.leaf);
    }
    mutator.collect();
    mutator.collect();
  });
  const Statistics statistics = host.heap.statistics();
  EXPECT_EQ(statistics.collections, 2U);
  EXPECT_EQ(statistics.allocated_bytes, 100U * (24 + 16));
  EXPECT_EQ(statistics.copied_bytes, 2U * 100 * 24);
  EXPECT_EQ(statistics.phases.at("trace").count(), 2U);
  EXPECT_EQ(host.heap.used(), 100U * 24);
  EXPECT_EQ(host.heap.max_capacity(), 8 * kMiB);
  EXPECT_EQ(host.heap.traits().barrier, BarrierKind::None);
}

TEST(Heap, StressOfOneByteCollectsAtEveryAllocation) {
  MockHost host(small_heap(8 * kMiB, "semispace:stress=1,verify=true"));
  host.run([](Mutator& mutator) {
    for (int i = 0; i < 50; ++i) ASSERT_TRUE(mutator.push(mutator.roots[0]));
  });
  EXPECT_EQ(host.heap.statistics().collections, 50U);
}

TEST(Heap, GrowsWithLiveDataAndShrinksAfterIt) {
  MockHost host(small_heap(128 * kMiB, "semispace"));
  const size_t initial = host.heap.capacity();
  EXPECT_LE(initial, 32 * kMiB);
  host.run([&](Mutator& mutator) {
    mutator.roots[0] = mutator.make_array(shapes.bytes, 40 * kMiB);
    ASSERT_TRUE(mutator.roots[0]);
    mutator.collect();
    EXPECT_GT(mutator.heap.capacity(), 80 * kMiB);
    mutator.roots[0] = Ref();
    mutator.collect();
  });
  EXPECT_EQ(host.heap.capacity(), initial);
}

class BuiltIn : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, BuiltIn,
                         testing::Values("semispace", "semispace:verify=true", "generational",
                                         "generational:verify=true"));

TEST_P(BuiltIn, FillsToTheLimitThenOffersTheReserveAndRecovers) {
  MockHost host(small_heap(2 * kMiB, GetParam()));
  host.run([](Mutator& mutator) {
    size_t pairs = 0;
    while (mutator.push(mutator.roots[0])) ++pairs;
    EXPECT_EQ(pairs, 2 * kMiB / shapes.pair.instance_size);

    const auto from_reserve = [&](int32_t length) {
      return mutator.make(shapes.bytes, array_size(shapes.bytes, length), length, UseReserve::Yes);
    };
    EXPECT_TRUE(mutator.roots[1] = from_reserve(kReserveSize / 2));
    EXPECT_FALSE(from_reserve(kReserveSize / 2));
    EXPECT_FALSE(mutator.make(shapes.leaf));
    EXPECT_LE(mutator.heap.used(), mutator.heap.capacity());

    mutator.roots[0] = Ref();
    make_garbage(mutator, 4 * kMiB);
  });
}

TEST_P(BuiltIn, LargeArraysAreZeroWhereGarbageWas) {
  MockHost host(small_heap(8 * kMiB, GetParam()), 2);
  host.run(
      [](Mutator& mutator) {
        constexpr int32_t kLength = kMiB / 8 + 1;
        for (int i = 0; i < 12; ++i) {
          auto* array = static_cast<Array*>(mutator.make_array(shapes.longs, kLength).get());
          ASSERT_NE(array, nullptr);
          ASSERT_EQ(std::count(array->data<int64_t>(), array->data<int64_t>() + kLength, 0), kLength);
          std::fill_n(array->data<int64_t>(), kLength, -1);
        }
      },
      4);
}

TEST(Heap, AnImpossibleRequestFailsWithoutGrowingTheHeap) {
  MockHost host(small_heap(64 * kMiB));
  const size_t initial = host.heap.capacity();
  host.run(
      [](Mutator& mutator) { EXPECT_FALSE(mutator.make_array(shapes.longs, std::numeric_limits<int32_t>::max())); });
  EXPECT_EQ(host.heap.capacity(), initial);
}

TEST(Heap, OneCollectionServesAllWhoRanOut) {
  Config config = small_heap(16 * kMiB, "semispace");
  config.nursery_size = kMiB;
  MockHost host(config, 4);
  host.run([](Mutator& mutator) { make_garbage(mutator, 4 * kMiB); }, 8);
  // A collection for each worker that ran out would make about four times as many.
  EXPECT_GE(host.heap.statistics().collections, 31U);
  EXPECT_LE(host.heap.statistics().collections, 48U);
}

TEST(Heap, NobodyRunsOutBecauseOthersTookTheRoom) {
  constexpr int32_t kLength = 3 * kMiB / 2;
  MockHost host(small_heap(2 * kMiB, "semispace"), 4);
  host.run(
      [](Mutator& mutator) {
        if (mutator.index != 0) return make_garbage(mutator, 2 * kMiB);
        for (int i = 0; i < 20; ++i) ASSERT_TRUE(mutator.make_array(shapes.bytes, kLength));
      },
      8);
}

TEST(Heap, ANewObjectSurvivesCollectionsBeforeItIsReturned) {
  MockHost host(small_heap(8 * kMiB, "semispace:stress=1,verify=true"));
  int nested = 0;
  host.after_collection = [&](threading::Fiber& self) {
    if (nested++ == 0) host.heap.collect(self);
  };
  host.run([](Mutator& mutator) { EXPECT_EQ(size_of(mutator.make_array(shapes.bytes, 8).get()), 24U); });
  EXPECT_EQ(host.heap.statistics().collections, 2U);
}

#ifndef __SANITIZE_ADDRESS__
TEST(Heap, TheLargestFitsBesideTheMetadata) {
  const std::span<std::byte> metadata = reserve_low(kMetadataSize, kShapeAddressLimit);
  for (const CollectorInfo* collector : collectors()) {
    MockHost(small_heap(collector->largest_heap, collector->name)).run([](Mutator& mutator) {
      mutator.roots[0] = mutator.make(shapes.pair);
      store(mutator.roots[0], MockShapes::kLeft, mutator.make_array(shapes.longs, kMiB));
      mutator.collect();
      EXPECT_EQ(&slot(mutator.roots[0], MockShapes::kLeft)->shape(), &shapes.longs);
    });
  }
  release_low(metadata);
}
#endif

class GroupConformance : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, GroupConformance, testing::ValuesIn(collectors_under_test()));

TEST_P(GroupConformance, AGroupLivesWhileAnInstanceDoes) {
  MockHost host(small_heap(8 * kMiB, GetParam()));
  host.run([&](Mutator& mutator) {
    auto& [child, parent] = host.groups;
    child.parent = &parent;
    // A group's own instances, such as those in its classes' statics, do not keep it alive.
    child.root = mutator.make(shapes.unloadable);
    parent.root = mutator.make(shapes.leaf);
    mutator.roots[0] = mutator.make(shapes.unloadable);
    host.weak_roots = {parent.root};

    mutator.collect();
    EXPECT_TRUE(child.live && parent.live);
    EXPECT_EQ(host.weak_roots[0], parent.root);

    mutator.roots[0] = Ref();
    host.kept_group = &parent;
    mutator.collect();
    EXPECT_FALSE(child.live);
    EXPECT_TRUE(parent.live);
    EXPECT_EQ(mutator.heap.used(), shapes.leaf.instance_size);

    host.kept_group = nullptr;
    mutator.collect();
    EXPECT_FALSE(parent.live);
    EXPECT_FALSE(host.weak_roots[0]);
  });
}

/// Runs `misuse` with a reference that was held outside any root across a collection.
void with_stale_reference(const std::function<void(Mutator&, Ref)>& misuse) {
  MockHost(small_heap(8 * kMiB)).run([&](Mutator& mutator) {
    const Ref stale = mutator.roots[0] = mutator.make(shapes.pair);
    mutator.collect();
    misuse(mutator, stale);
  });
}

class VerifyDeathTest : public testing::Test {
  // A forked child would inherit none of the worker pool's threads.
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(VerifyDeathTest, AStalePointerFaults) {
  EXPECT_DEATH(with_stale_reference([](Mutator&, Ref stale) { stale->field<volatile uint32_t>(4) = 1; }), "");
}

TEST_F(VerifyDeathTest, NamesAStaleRoot) {
  const auto misuse = [](Mutator& mutator, Ref stale) {
    mutator.roots[1] = stale;
    mutator.collect();
  };
  EXPECT_DEATH(with_stale_reference(misuse), "before a collection: the root at .* outside the occupied heap");
}

TEST_F(VerifyDeathTest, NamesAFieldThatPointsInsideAnObject) {
  const auto misuse = [](Mutator& mutator, Ref) {
    store(mutator.roots[0], MockShapes::kRight, Ref::from_bits(mutator.roots[0].bits() + 1));
    mutator.collect();
  };
  EXPECT_DEATH(with_stale_reference(misuse), "offset 20 of object .* no valid shape");
}

}  // namespace
}  // namespace heddle::gc
