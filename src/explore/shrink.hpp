#pragma once

#include <functional>
#include <optional>

#include "runtime/explore/schedule.hpp"

namespace heddle::cli {

/// Follows a schedule loosely, and returns the one that was really run. Absent if no more trials can be made.
using Trial = std::function<std::optional<runtime::Schedule>(const runtime::Schedule&)>;

/// A schedule that fails in the same way, with as few preemptions, and then as few switches, as trials can find.
runtime::Schedule shrink(runtime::Schedule failing, const Trial& trial);

}  // namespace heddle::cli
