#pragma once

#include <cstdio>

#include "runtime/explore/schedule.hpp"

namespace heddle::runtime {

class Director;

/// How `heddle explore` and `heddle replay` exit.
inline constexpr int kPassed = 0;
inline constexpr int kFoundBug = 1;
inline constexpr int kTrouble = 2;

/// Follows the schedule, tells what happened on `stream` and ends the process: with `kFoundBug` if the program fails
/// as it did, and with `kTrouble` if anything differs. `jdk` is the present one's version.
Director& direct_replay(Schedule schedule, std::string jdk, std::FILE* stream);

}  // namespace heddle::runtime
