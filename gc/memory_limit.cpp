#include "gc/memory_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "threading/control_groups.hpp"

namespace heddle::gc {

size_t usable_memory(const std::string& root) {
  return std::min<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), threading::group_memory_limit(root));
}

bool is_memory_nearly_used_up(const std::string& root) {
  size_t mapped_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(root + "/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE) > usable_memory(root) / 10 * 9;
}

}  // namespace heddle::gc
