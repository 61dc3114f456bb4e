#pragma once

#include "src/sweep/launch.hpp"

namespace heddle::cli {

/// Runs one job and fills in how it went. Returns its line for the results file. Throws `Interrupted`.
std::string measure(const Launch& launch, bool is_hotspot, uint64_t timeout_seconds, Run& run);

}  // namespace heddle::cli
