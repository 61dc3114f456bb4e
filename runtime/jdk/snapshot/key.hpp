#pragma once

// Which runs can share a snapshot.

#include <string>

#include "runtime/jdk/options.hpp"
#include "runtime/jdk/properties.hpp"

namespace heddle::runtime::snapshot {

/// Names what makes a run's boot its own, so that it cannot start from a shared state. Empty if nothing does.
std::string obstacle(const Options& options);

/// All that the shared state depends on, as text. For a VM that has been created and not yet booted.
std::string key_of(const Options& options);

/// The properties with which the shared state is made: those in the key, and stand-ins for a run's own.
Properties neutral_properties(const Options& options);

}  // namespace heddle::runtime::snapshot
