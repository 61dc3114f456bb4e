#pragma once

// The limits that Linux's control groups, of version 1 or 2, put on this process. Each is the least of its own group's
// and of those above it, or the type's largest value if there is none. `root` is put before /proc and /sys.

#include <cstddef>
#include <string>

namespace heddle::threading {

/// In bytes.
size_t group_memory_limit(const std::string& root = "");

/// The quota of processor time, in CPUs, rounded up.
size_t group_cpu_limit(const std::string& root = "");

}  // namespace heddle::threading
