#pragma once

#include <string_view>

namespace heddle::runtime {

/// If set, hears of each allocation that the heap refuses, before the OutOfMemoryError with that message is made.
inline void (*on_heap_exhaustion)(std::string_view message) = nullptr;

}  // namespace heddle::runtime
