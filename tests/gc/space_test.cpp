#include "gc/spaces/bump_space.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "gc/low_memory.hpp"
#include "gc/object.hpp"

namespace heddle::gc {
namespace {

TEST(LowMemory, RangesAreDisjointAndWithinReach) {
  const std::span<std::byte> first = reserve_low(100 * kMiB, kShapeAddressLimit);
  const std::span<std::byte> second = reserve_low(100 * kMiB, kShapeAddressLimit);
  EXPECT_GE(second.data(), first.data() + first.size());
  EXPECT_LE(reinterpret_cast<uintptr_t>(second.data() + second.size()), kShapeAddressLimit);
  release_low(first);
  release_low(second);
}

TEST(LowMemory, RefusesWhatDoesNotFit) {
  EXPECT_THROW(reserve_low(kShapeAddressLimit, kShapeAddressLimit), std::runtime_error);
}

TEST(Ref, ReachesTheLastObjectBelowTheLimit) {
  auto* last = reinterpret_cast<Object*>(kHeapAddressLimit - kObjectAlignment);
  EXPECT_EQ(Ref(last).get(), last);
  EXPECT_EQ(Ref().get(), nullptr);
}

TEST(BumpSpace, KnowsWhichBytesNeedZeroing) {
  Reservation reservation(8 * kMiB);
  BumpSpace space(reservation.take(8 * kMiB));
  const Block fresh = space.claim(5 * kMiB);
  EXPECT_EQ(fresh.dirty_bytes, 0U);
  fresh.memory[3 * kMiB] = std::byte{1};
  EXPECT_FALSE(space.claim(4 * kMiB));

  space.clear();
  EXPECT_EQ(space.claim(6 * kMiB).dirty_bytes, 5 * kMiB);

  space.clear();
  space.release_beyond(kMiB);
  EXPECT_EQ(space.claim(6 * kMiB).dirty_bytes, kHugePageSize);
  EXPECT_EQ(fresh.memory[3 * kMiB], std::byte{0});
}

}  // namespace
}  // namespace heddle::gc
