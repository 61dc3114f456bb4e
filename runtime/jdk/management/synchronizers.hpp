#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

using SynchronizersByOwner = std::unordered_map<const Object*, std::vector<Object*>>;

/// The reachable locks of java.util.concurrent that are held, by their java.lang.Thread. A thread keeps no list of
/// them, so this traces the whole heap. For safepoints.
SynchronizersByOwner find_owned_synchronizers();

}  // namespace heddle::runtime
