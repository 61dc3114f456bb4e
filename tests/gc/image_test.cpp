#include "gc/image.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/gc/mock_host.hpp"

namespace heddle::gc {
namespace {

constexpr int32_t kLength = 20'000;

/// A ring of pairs that spans many pieces, a large array that names each and that each names, and a weak reference.
std::vector<uint32_t> saved_graph() {
  const MockShapes& shapes = MockShapes::get();
  std::vector<uint32_t> image;
  MockHost host(small_heap(16 * kMiB, "none"));
  host.run([&](Mutator& self) {
    const Ref array = self.make_array(shapes.references, kLength);
    const std::span<Ref> pairs = tail_slots(array.get(), shapes.references);
    for (Ref& pair : pairs) pair = self.make(shapes.pair);
    for (int32_t i = 0; i < kLength; ++i) {
      pairs[i]->identity_hash = i;
      pairs[i]->lock_word = 7;
      store(pairs[i], MockShapes::kLeft, pairs[(i + 1) % kLength]);
      store(pairs[i], MockShapes::kRight, array);
    }
    const Ref weak = self.make(shapes.weak);
    store(weak, MockShapes::kLayout.referent, pairs[5]);
    image = save_image(std::array{pairs[0], Ref(), weak}, MockShapes::kLayout, [](Object* /*object*/) {});
  });
  return image;
}

void expect_graph(std::span<Ref> roots) {
  const Ref array = slot(roots[0], MockShapes::kRight);
  const std::span<Ref> pairs = tail_slots(array.get(), array->shape());
  ASSERT_EQ(pairs.size(), kLength);
  Ref pair = roots[0];
  for (uint32_t i = 0; i < kLength; ++i, pair = slot(pair, MockShapes::kLeft)) {
    ASSERT_TRUE(pair == pairs[i] && pair->identity_hash == i && pair->lock_word == 0) << i;
    ASSERT_EQ(slot(pair, MockShapes::kRight), array);
  }
  EXPECT_EQ(pair, roots[0]);
  EXPECT_FALSE(roots[1]);
  EXPECT_EQ(slot(roots[2], MockShapes::kLayout.referent), pairs[5]);
}

TEST(Image, LoadsUnderEveryCollectorAndSurvivesCollections) {
  const std::vector<uint32_t> image = saved_graph();
  for (const std::string& collector : collectors_under_test()) {
    SCOPED_TRACE(collector);
    MockHost host(small_heap(16 * kMiB, collector + ":verify=true"));
    host.run([&](Mutator& self) {
      std::ranges::copy(load_image(image, self.heap), self.roots.begin());
      EXPECT_EQ(host.collections, 0U);
      for (int round = 0; round < 3; ++round) {
        expect_graph(self.roots);
        self.await_collection();
      }
      self.collect();
      expect_graph(self.roots);
    });
  }
}

TEST(Image, NothingIsCollectedWhileThatIsPutOff) {
  MockHost host(small_heap(16 * kMiB, "generational:stress=32k"));
  host.run([&](Mutator& self) {
    const auto allocate = [&] {
      for (int i = 0; i < kLength; ++i) self.make(MockShapes::get().wide);
    };
    self.heap.put_off_collections(true);
    allocate();
    EXPECT_EQ(host.collections, 0U);
    self.heap.put_off_collections(false);
    allocate();
    EXPECT_GT(host.collections, 10U);
  });
}

}  // namespace
}  // namespace heddle::gc
