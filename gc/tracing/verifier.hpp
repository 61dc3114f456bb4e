#pragma once

#include <string_view>

#include "gc/collector.hpp"
#include "gc/spaces/large_space.hpp"
#include "gc/tracing/root_set.hpp"

namespace heddle::gc {

/// With the world stopped, checks that every root, and every slot reachable from one, is null or names a well-formed
/// object in the heap's spaces. Otherwise names the slot and `moment` on standard error, and aborts.
void verify_heap(RootSet& roots, const Collector& collector, const LargeSpace& large, std::string_view moment);

}  // namespace heddle::gc
