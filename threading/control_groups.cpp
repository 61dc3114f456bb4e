#include "threading/control_groups.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace heddle::threading {
namespace {

/// Gives the limit that is set in one group's folder. A file that is missing, or says "max" or -1, sets none.
using ReadLimit = size_t (*)(const std::string& folder, bool is_version_2);

size_t least_limit(const std::string& root, const std::string& controller, ReadLimit read) {
  size_t least = SIZE_MAX;
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is "id:controllers:path". Version 2 has one line, with no controllers.
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos) continue;
    const std::string mount = root + "/sys/fs/cgroup" + (is_version_2 ? "" : '/' + controller);
    // A container may see its own group at `mount` though `path` is the host's name for it.
    for (;; path.erase(path.rfind('/'))) {
      least = std::min(least, read(mount + path, is_version_2));
      if (path.size() <= 1 || path.find('/') == std::string::npos) break;
    }
  }
  return least;
}

size_t read_memory_limit(const std::string& folder, bool is_version_2) {
  size_t bytes = 0;
  return std::ifstream(folder + (is_version_2 ? "/memory.max" : "/memory.limit_in_bytes")) >> bytes ? bytes : SIZE_MAX;
}

size_t read_cpu_limit(const std::string& folder, bool is_version_2) {
  int64_t quota = 0;
  int64_t period = 0;
  if (is_version_2) {
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  } else if (std::ifstream(folder + "/cpu.cfs_quota_us") >> quota && quota > 0) {
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : SIZE_MAX;
}

}  // namespace

size_t group_memory_limit(const std::string& root) { return least_limit(root, "memory", read_memory_limit); }

size_t group_cpu_limit(const std::string& root) { return least_limit(root, "cpu", read_cpu_limit); }

}  // namespace heddle::threading
