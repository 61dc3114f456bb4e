#pragma once

#include <cstddef>

namespace heddle::threading {

class Fiber;

/// Maps stacks now, as far as the pool allows, so that `count` more fibers can start with no system call.
void reserve_stacks(Fiber& self, size_t count);

}  // namespace heddle::threading
