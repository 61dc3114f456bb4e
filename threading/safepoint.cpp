#include "threading/safepoint.hpp"

#include <array>

#include "threading/internal/core.hpp"

namespace heddle::threading {

const char* name_of(Cause cause) {
  static constexpr std::array kNames{"gc", "thread_dump", "stack_trace", "deoptimization", "periodic", "exit"};
  static_assert(kNames.size() == kCauseCount);
  return kNames[static_cast<size_t>(cause)];
}

void stop_the_world(Fiber& self, Cause cause, FunctionRef operation) {
  worker_of(self).core.world.stop(self, cause, operation);
}

}  // namespace heddle::threading
