#include "threading/clock.hpp"

#include <ctime>

namespace heddle::threading {

int64_t now_ns() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

}  // namespace heddle::threading
