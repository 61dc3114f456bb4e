#include "gc/memory_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace heddle::gc {
namespace {

/// A container may see its own group at `mount` though `group` is the host's name for it, so a missing folder is
/// passed over. A file without a number, which says "max", sets no limit.
size_t least_limit(const std::string& mount, std::string group, const char* file) {
  size_t least = SIZE_MAX;
  for (;; group.erase(group.rfind('/'))) {
    if (size_t limit = 0; std::ifstream(mount + group + file) >> limit) least = std::min(least, limit);
    if (group.size() <= 1 || group.find('/') == std::string::npos) return least;
  }
}

}  // namespace

size_t usable_memory(const std::string& root) {
  auto usable = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is "id:controllers:path". Version 2 has one line, with no controllers.
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (controllers.empty()) {
      usable = std::min(usable, least_limit(root + "/sys/fs/cgroup", path, "/memory.max"));
    } else if (("," + controllers + ",").find(",memory,") != std::string::npos) {
      usable = std::min(usable, least_limit(root + "/sys/fs/cgroup/memory", path, "/memory.limit_in_bytes"));
    }
  }
  return usable;
}

bool is_memory_nearly_used_up(const std::string& root) {
  size_t mapped_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(root + "/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE) > usable_memory(root) / 10 * 9;
}

}  // namespace heddle::gc
