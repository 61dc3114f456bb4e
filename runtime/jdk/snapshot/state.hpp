#pragma once

// What a snapshot holds: the classes' metadata, the globals marked HEDDLE_SAVED, and the objects that they reach.
// It holds no thread and nothing of the collector, the scheduler or the compiler.

#include <cstdint>
#include <string>

#include "gc/host.hpp"

namespace heddle::runtime::snapshot {

/// Where the VM's library is loaded.
uintptr_t library_address();

/// For the only thread that has run, with no Java frame. Throws std::runtime_error if nothing was saved.
void save_state(const std::string& key, const gc::ReferenceLayout& references);

/// For a VM that has loaded no class. Throws std::runtime_error, having changed nothing, if there is no sound file.
void restore_state(const std::string& key);

}  // namespace heddle::runtime::snapshot
