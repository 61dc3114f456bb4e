#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace heddle::gc {

/// Reports a broken invariant of the heap and aborts.
[[noreturn]] inline void fatal(const std::string& message) {
  std::fprintf(stderr, "heddle: %s\n", message.c_str());
  std::abort();
}

}  // namespace heddle::gc
