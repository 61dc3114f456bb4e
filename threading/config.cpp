#include "threading/config.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace heddle::threading {

unsigned available_cpus() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace heddle::threading
