#pragma once

#include <cstddef>

#include "gc/config.hpp"

namespace heddle::gc {

/// The sizing policy: how many bytes may be allocated before the next collection, when the last left `live_bytes`.
/// The heap lowers the answer to what `Config::max_heap` allows.
size_t allocation_budget(const Config& config, size_t live_bytes);

}  // namespace heddle::gc
