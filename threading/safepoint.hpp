#pragma once

#include <cstddef>
#include <cstdint>

#include "threading/fiber.hpp"
#include "threading/function_ref.hpp"

namespace heddle::threading {

enum class Cause : uint8_t { Gc, ThreadDump, StackTrace, Deoptimization, Periodic, Exit };
inline constexpr size_t kCauseCount = static_cast<size_t>(Cause::Exit) + 1;

/// The name in reports: "gc", "thread_dump", ...
const char* name_of(Cause cause);

/// Runs `operation` on the calling fiber while every other one is suspended, stopped at a poll or in native code.
/// Requests take turns, so other safepoints may pass first. The fiber keeps its worker throughout. `operation` may
/// `unpark` and `spawn`, and its polls do nothing, but it must not wait or stop the world again.
void stop_the_world(Fiber& self, Cause cause, FunctionRef operation);

}  // namespace heddle::threading
