#pragma once

// What the library keeps in static fields, and that a search must not leave as it was when the VM was saved.

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// A warm-up fills caches that the library builds on first use, such as a locale's data, which may cost as much as
/// hundreds of runs. These are the names of those for the parts of the library that have been initialised.
std::vector<std::string_view> wanted_warm_ups();

/// Returns false if there is none of that name. Stored schedules hold the names, so what each does never changes.
bool warm_up(Thread& thread, std::string_view name);

/// Draws new seeds for the library's shared generators of random numbers. Runs no Java code.
void reseed_library(uint64_t seed);

}  // namespace heddle::runtime
