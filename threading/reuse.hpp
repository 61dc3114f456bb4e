#pragma once

#include <cstdint>
#include <new>
#include <utility>
#include <vector>

#include "threading/fiber.hpp"

// Reusing a finished fiber while its memory is still in the cache, rather than freeing it at the next safepoint.

namespace heddle::threading {

/// Other fibers may be about to unpark one that has just finished, but none keeps such a pointer across a poll or a
/// wait. A grace period ends when every other worker has been through one of those.
class GracePeriod {
 public:
  void begin(Fiber& self);
  [[nodiscard]] bool has_ended(Fiber& self) const;

 private:
  std::vector<uint32_t> runs_;
};

/// Makes a new fiber in the place of one that finished before a grace period or a safepoint that has since ended.
template <class Type, class... Arguments>
Type& renew(Type& finished, Arguments&&... arguments) {
  const bool is_listed = finished.control().has_run;
  finished.~Type();
  Type& fiber = *::new (&finished) Type(std::forward<Arguments>(arguments)...);
  // Some worker's list of fibers that ran may still hold the address, and must drop it if this one is never spawned.
  fiber.control().has_run = is_listed;
  fiber.control().has_finished = true;
  return fiber;
}

}  // namespace heddle::threading
