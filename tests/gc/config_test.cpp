#include "gc/config.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "gc/low_memory.hpp"
#include "gc/memory_limit.hpp"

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
  EXPECT_EQ(refusal_of("semi"), "unknown collector 'semi'; choose from 'generational', 'semispace', 'none'");
  EXPECT_TRUE(refusal_of("semispace:tenure=2").starts_with("unknown semispace parameter 'tenure'; choose from 'thr"));
  EXPECT_EQ(refusal_of("generational:tenure=16"),
            "--gc generational:tenure=16: '16' is not a whole number from 0 to 15");
  EXPECT_EQ(refusal_of("semispace:stress"), "--gc semispace:stress needs a value: stress=BYTES");
  EXPECT_EQ(refusal_of("semispace:verify=1"), "--gc semispace:verify=1: '1' is neither true nor false");
  EXPECT_NE(refusal_of("semispace:verify=true,"), "accepted");
}

TEST(Config, NamesWhatIsWrongWithSizes) {
  EXPECT_EQ(refusal_of(Config{}), "accepted");
  EXPECT_EQ(refusal_of(Config{.max_heap = kKiB}), "-Xmx1k is smaller than the smallest heap (2m)");
  EXPECT_EQ(refusal_of(Config{.max_heap = 64 * kGiB}),
            "-Xmx64g is larger than the 14g that compressed references reach under --gc generational");
  EXPECT_EQ(refusal_of(Config{.max_heap = kGiB, .initial_heap = 2 * kGiB}), "-Xms2g is larger than the heap (-Xmx1g)");
  EXPECT_EQ(refusal_of(Config{.max_heap = kGiB, .nursery_size = 2 * kGiB}), "-Xmn2g is larger than the heap (-Xmx1g)");
}

TEST(Config, ReadsDurations) {
  EXPECT_EQ(parse_duration("2.5ms"), 2'500'000);
  EXPECT_EQ(parse_duration("1s"), 1'000'000'000);
  for (const char* text : {"", "5", "ms", "0s", "-1ms", "nanms", "1e30s", "1 ms"}) {
    EXPECT_THROW(parse_duration(text), std::invalid_argument) << text;
  }
}

TEST(Config, NamesWhatIsWrongWithAPlugin) {
  EXPECT_TRUE(refusal_of("./missing.so").starts_with("cannot load the collector plug-in: ./missing.so"));
  EXPECT_TRUE(refusal_of("semispace:sizing=missing.so").starts_with("--gc semispace:sizing=missing.so: cannot load"));
}

TEST(MemoryLimit, IsTheLeastOfTheGroupsAbove) {
  const std::filesystem::path root = testing::TempDir() + "heddle-limit-" + std::to_string(getpid());
  const auto write = [&](const char* name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/self/cgroup", "0::/outer/inner\n");
  write("sys/fs/cgroup/outer/memory.max", "67108864\n");
  write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  EXPECT_EQ(usable_memory(root), 64 * kMiB);
  write("proc/self/statm", "99999 8000 1\n");
  EXPECT_FALSE(is_memory_nearly_used_up(root));
  write("proc/self/statm", "99999 16000 1\n");
  EXPECT_TRUE(is_memory_nearly_used_up(root));
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace heddle::gc
