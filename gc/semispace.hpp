#pragma once

#include <cstddef>
#include <memory>

#include "gc/collector.hpp"
#include "gc/config.hpp"

namespace heddle::gc {

/// Two halves of this size, an eden and the host's metadata fit below `kHeapAddressLimit`.
inline constexpr size_t kLargestSemispaceHeap = 14 * kGiB;

std::unique_ptr<Collector> create_semispace(const Config& config);

}  // namespace heddle::gc
