#include "gc/config.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "gc/low_memory.hpp"
#include "gc/sizing.hpp"

namespace heddle::gc {
namespace {

template <typename Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal_of(std::string_view specification) {
  Config config;
  return refusal([&] { parse_collector(specification, config); });
}

std::string refusal_of(const Config& config) {
  return refusal([&] { validate(config); });
}

TEST(Config, ReadsAndWritesSizes) {
  EXPECT_EQ(parse_size("64K"), 64 * kKiB);
  EXPECT_EQ(parse_size("3g"), 3 * kGiB);
  for (const char* text : {"0", "1025", "64k", "1536m", "2048t"}) EXPECT_EQ(format_size(parse_size(text)), text);
  for (const char* text : {"", "k", "-1", "+1", " 1", "1.5g", "1kb", "99999999999999999999", "16777216t"}) {
    EXPECT_THROW(parse_size(text), std::invalid_argument) << text;
  }
}

TEST(Config, AppliesParameters) {
  Config config;
  parse_collector("semispace:stress=64k,verify=true", config);
  EXPECT_EQ(config.stress_bytes, 64 * kKiB);
  EXPECT_TRUE(config.verify);
}

TEST(Config, NamesWhatIsWrongWithACollector) {
  EXPECT_EQ(refusal_of("semi"), "unknown collector 'semi'; choose from 'semispace'");
  EXPECT_EQ(refusal_of("semispace:tenure=2"), "unknown semispace parameter 'tenure'; choose from 'stress', 'verify'");
  EXPECT_EQ(refusal_of("semispace:stress"), "--gc semispace:stress needs a value: stress=BYTES");
  EXPECT_EQ(refusal_of("semispace:verify=1"), "--gc semispace:verify=1: '1' is neither true nor false");
  EXPECT_NE(refusal_of("semispace:verify=true,"), "accepted");
}

TEST(Config, NamesWhatIsWrongWithSizes) {
  EXPECT_EQ(refusal_of(Config{}), "accepted");
  EXPECT_EQ(refusal_of(Config{.max_heap = kKiB}), "-Xmx1k is smaller than the smallest heap (2m)");
  EXPECT_EQ(refusal_of(Config{.max_heap = 64 * kGiB}),
            "-Xmx64g is larger than the 14g that compressed references reach under --gc semispace");
  EXPECT_EQ(refusal_of(Config{.max_heap = kGiB, .initial_heap = 2 * kGiB}), "-Xms2g is larger than the heap (-Xmx1g)");
  EXPECT_EQ(refusal_of(Config{.max_heap = kGiB, .nursery_size = 2 * kGiB}), "-Xmn2g is larger than the heap (-Xmx1g)");
}

TEST(Sizing, NeverAllowsLessThanTheLiveBytesOrLessAsTheyGrow) {
  size_t previous = 0;
  for (size_t live = 0; live < kGiB; live += kMiB) {
    const size_t budget = allocation_budget({}, live);
    ASSERT_GE(budget, std::max(live, previous));
    previous = budget;
  }
}

TEST(Sizing, KeepsAMidSizedProgramSmallAndALargeOneOutOfTheCollector) {
  EXPECT_LT(2 * 45 * kMiB + allocation_budget({}, 45 * kMiB), 150 * kMiB);
  EXPECT_GT(allocation_budget({}, 500 * kMiB), 1500 * kMiB);
}

TEST(Sizing, ObeysExplicitSizes) {
  EXPECT_EQ(allocation_budget({.initial_heap = 100 * kMiB}, kMiB), 99 * kMiB);
  EXPECT_EQ(allocation_budget({.nursery_size = kMiB}, kGiB), kMiB);
  EXPECT_EQ(allocation_budget({.nursery_size = kMiB, .stress_bytes = kKiB}, 0), kKiB);
}

}  // namespace
}  // namespace heddle::gc
