#pragma once

#include <cstddef>
#include <string>

namespace heddle::gc {

/// The bytes of memory that this process may use: the machine's, or the least limit of the control groups above it.
/// `root` is put before /proc and /sys.
size_t usable_memory(const std::string& root = "");

/// Whether the process has nine tenths of that resident.
bool is_memory_nearly_used_up(const std::string& root = "");

}  // namespace heddle::gc
