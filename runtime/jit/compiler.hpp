#pragma once

#include <optional>

#include "runtime/jit/ir/builder/builder.hpp"

namespace heddle::runtime::jit {

/// Compiles a method, or the rest of it from a loop, and installs the code; or marks the method as refused. Polls, but
/// runs no Java code. The caller keeps the method's class alive until the first poll.
void compile(Thread& compiler, Method& method, std::optional<LoopEntry> loop, bool has_profile = true);

}  // namespace heddle::runtime::jit
