#include "threading/config.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "threading/control_groups.hpp"

namespace heddle::threading {

unsigned available_cpus() {
  static const size_t quota = group_cpu_limit();
  cpu_set_t allowed;
  const bool has_mask = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  return std::clamp<size_t>(has_mask ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency(), 1, quota);
}

}  // namespace heddle::threading
