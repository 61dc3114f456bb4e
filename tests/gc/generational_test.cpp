#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>

#include "tests/gc/mock_host.hpp"

namespace heddle::gc {
namespace {

const MockShapes& shapes = MockShapes::get();

Ref* elements(Ref array) { return static_cast<Array*>(array.get())->data<Ref>(); }

bool is_resident(Ref object) {
  unsigned char state = 0;
  EXPECT_EQ(mincore(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(object.get()) & -kPageSize), 1, &state), 0);
  return (state & 1) != 0;
}

TEST(Generational, CopiesAnObjectOnceForEachAgeAndOnceToPromoteIt) {
  for (const unsigned tenure : {0U, 1U, 4U}) {
    MockHost host(small_heap(8 * kMiB, "generational:nursery=64k,verify=true,tenure=" + std::to_string(tenure)));
    host.run([](Mutator& mutator) {
      mutator.roots[0] = mutator.make(shapes.pair);
      for (int round = 0; round < 8; ++round) mutator.await_collection();
    });
    EXPECT_EQ(host.heap.statistics().copied_bytes, (tenure + 1) * shapes.pair.instance_size);
    EXPECT_EQ(host.heap.statistics().whole_collections, 0U);
  }
}

TEST(Generational, CardsKeepWhatOnlyOldObjectsHold) {
  MockHost host(small_heap(8 * kMiB, "generational:nursery=64k,verify=true,tenure=3"));
  host.run([](Mutator& mutator) {
    for (const int32_t length : {1000, 100'000}) {
      Ref& array = mutator.roots[0] = mutator.make_array(shapes.references, length);
      mutator.collect();
      const Ref young = mutator.make(shapes.leaf);
      young->identity_hash = 42;
      write_ref(array.get(), elements(array) + length - 1, young);
      for (int round = 0; round < 6; ++round) mutator.await_collection();
      EXPECT_EQ(elements(array)[length - 1]->identity_hash, 42U);
    }
  });
}

TEST(Generational, AYoungCollectionFreesLargeObjectsAndMovesNone) {
  MockHost host(small_heap(64 * kMiB, "generational:nursery=4m"));
  host.run([](Mutator& mutator) {
    const Ref kept = mutator.roots[0] = mutator.make_array(shapes.bytes, kLargeObjectSize);
    for (int i = 0; i < 200; ++i) ASSERT_TRUE(mutator.make_array(shapes.bytes, kMiB));
    EXPECT_EQ(mutator.roots[0], kept);
  });
  EXPECT_EQ(host.heap.statistics().whole_collections, 0U);
  EXPECT_EQ(host.heap.statistics().copied_bytes, 0U);
}

TEST(Generational, AChargeBringsAYoungCollection) {
  MockHost host(small_heap(8 * kMiB, "generational:nursery=1m"));
  host.run([](Mutator& mutator) {
    for (int i = 0; i < 1000; ++i) mutator.heap.charge(mutator.fiber, 4 * kKiB);
  });
  EXPECT_EQ(host.heap.statistics().collections, 3U);
}

TEST(Collectors, GiveMemoryBackOnceItsObjectsHaveDied) {
  for (const char* collector : {"generational", "semispace"}) {
    MockHost(small_heap(128 * kMiB, collector)).run([](Mutator& mutator) {
      mutator.roots[1] = mutator.make_array(shapes.references, 2000);
      for (int i = 0; i < 2000; ++i) {
        const Ref block = mutator.make_array(shapes.bytes, 24 * kKiB);
        write_ref(mutator.roots[1].get(), elements(mutator.roots[1]) + i, block);
      }
      const Ref large = mutator.roots[2] = mutator.make_array(shapes.bytes, 40 * kMiB);
      mutator.collect();
      const Ref highest = *std::max_element(elements(mutator.roots[1]), elements(mutator.roots[1]) + 2000,
                                            [](Ref left, Ref right) { return left.bits() < right.bits(); });
      EXPECT_TRUE(is_resident(highest) && is_resident(large));
      mutator.roots[1] = mutator.roots[2] = Ref();
      mutator.collect();
      EXPECT_FALSE(is_resident(highest) || is_resident(large));
    });
  }
}

Ref& grow_tree(Mutator& mutator, size_t depth) {
  Ref& node = mutator.roots[depth] = mutator.make(shapes.pair);
  for (const uint32_t side : MockShapes::kPairOffsets) {
    if (depth == 0) break;
    const Ref child = grow_tree(mutator, depth - 1);
    store(node, side, child);
  }
  return node;
}

size_t count_nodes(Ref node) {
  return node ? 1 + count_nodes(slot(node, MockShapes::kLeft)) + count_nodes(slot(node, MockShapes::kRight)) : 0;
}

TEST(Collectors, ShareTheTracingWithAnIdleWorker) {
  for (const std::string collector : {"generational", "semispace"}) {
    MockHost(small_heap(64 * kMiB, collector + ":threads=2"), 2).run([](Mutator& mutator) {
      const Ref& tree = grow_tree(mutator, 17);
      const uint64_t before = mutator.heap.statistics().parallel_collections;
      while (mutator.heap.statistics().parallel_collections == before) mutator.collect();
      EXPECT_EQ(count_nodes(tree), (size_t{2} << 17) - 1);
    });
  }
}

TEST(Collectors, LayCopiesOutInTheOrderAskedFor) {
  for (const std::string order : {"depth", "breadth"}) {
    MockHost(small_heap(8 * kMiB, "semispace:order=" + order)).run([&](Mutator& mutator) {
      constexpr int kDepth = 12;
      mutator.roots[0] = grow_tree(mutator, kDepth);
      std::ranges::fill(mutator.roots.subspan(1), Ref());
      mutator.collect();
      std::vector<Ref> by_level{mutator.roots[0]};
      for (size_t i = 0; slot(by_level[i], MockShapes::kLeft); ++i) {
        for (const uint32_t side : MockShapes::kPairOffsets) by_level.push_back(slot(by_level[i], side));
      }
      EXPECT_EQ(std::ranges::is_sorted(by_level, {}, &Ref::bits), order == "breadth");
    });
  }
}

TEST(Collectors, NoneNeverStopsTheWorld) {
  MockHost host(small_heap(2 * kMiB, "none"));
  host.run([](Mutator& mutator) {
    mutator.collect();
    size_t made = 0;
    while (mutator.make(shapes.leaf)) ++made;
    EXPECT_EQ(made, 2 * kMiB / shapes.leaf.instance_size);
  });
  EXPECT_EQ(host.heap.statistics().collections, 0U);
}

}  // namespace
}  // namespace heddle::gc
