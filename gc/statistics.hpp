#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "threading/distribution.hpp"

namespace heddle::gc {

/// The `gc` section of `--stats`.
struct Statistics {
  uint64_t collections = 0;
  /// Of those, the ones that traced the whole heap, and the ones in which a second worker did some of the tracing.
  uint64_t whole_collections = 0;
  uint64_t parallel_collections = 0;
  uint64_t allocated_bytes = 0;
  uint64_t copied_bytes = 0;
  /// How long a fiber waited for the OS each time that it was the first to use some of the heap.
  threading::Distribution page_fault_ns;
  /// Nanoseconds spent in each phase of a collection, by name.
  std::map<std::string, threading::Distribution, std::less<>> phases;
};

}  // namespace heddle::gc
