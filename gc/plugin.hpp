#pragma once

// All that a collector or sizing policy built outside the tree needs. docs/gc-plugins.md walks through one.

#include "gc/collector.hpp"
#include "gc/config.hpp"
#include "gc/sizing.hpp"
#include "gc/spaces/cards.hpp"
#include "gc/spaces/copy_buffer.hpp"
#include "gc/tracing/compactor.hpp"
#include "gc/tracing/evacuator.hpp"
#include "threading/options/plugin_library.hpp"

namespace heddle::gc {

/// Changes whenever a header under gc/ changes in a way that a built plug-in would notice. It takes in the size of a
/// collection, whose layout the tracing loop compiles into the plug-in.
inline constexpr unsigned kPluginVersion = 10000 + sizeof(Collection);

using Plugin = threading::Plugin<CollectorInfo>;

/// Loads the library once. Throws std::invalid_argument, naming the cause, if it is not a plug-in of this version.
const CollectorInfo& load_plugin(std::string_view path);

}  // namespace heddle::gc

/// Makes a shared library a plug-in. The arguments initialise its `CollectorInfo`.
#define HEDDLE_GC_PLUGIN(...)                                                           \
  extern "C" [[gnu::visibility("default")]] const heddle::gc::Plugin heddle_gc_plugin { \
    heddle::gc::kPluginVersion, { __VA_ARGS__ }                                         \
  }
