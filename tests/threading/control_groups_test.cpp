#include "threading/control_groups.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace heddle::threading {
namespace {

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const char* name, const char* text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  const std::filesystem::path root_ = testing::TempDir() + "heddle-groups-" + std::to_string(getpid());
};

TEST_F(ControlGroups, Version2TakesTheLeastQuotaAboveAndRoundsUp) {
  write("proc/self/cgroup", "0::/outer/inner\n");
  write("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(group_cpu_limit(root_), SIZE_MAX);
  write("sys/fs/cgroup/outer/cpu.max", "250000 100000\n");
  EXPECT_EQ(group_cpu_limit(root_), 3);
  write("sys/fs/cgroup/outer/inner/cpu.max", "10000 100000\n");
  EXPECT_EQ(group_cpu_limit(root_), 1);
}

TEST_F(ControlGroups, Version1FindsAContainersGroupAtTheMount) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1234\n3:memory:/docker/1234\n0::/\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(group_cpu_limit(root_), SIZE_MAX);
  EXPECT_EQ(group_memory_limit(root_), SIZE_MAX);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(group_cpu_limit(root_), 2);
  EXPECT_EQ(group_memory_limit(root_), 4096);
}

}  // namespace
}  // namespace heddle::threading
