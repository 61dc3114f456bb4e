#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "threading/fiber.hpp"
#include "threading/function_ref.hpp"

namespace heddle::threading {

enum class Cause : uint8_t { Gc, ThreadDump, StackTrace, Deoptimization, Handshake, Periodic, Exit };
inline constexpr size_t kCauseCount = static_cast<size_t>(Cause::Exit) + 1;

/// The name in reports: "gc", "thread_dump", ...
const char* name_of(Cause cause);

/// Runs `operation` on the calling fiber while every other one is suspended, stopped at a poll or in native code.
/// Requests take turns, so other safepoints may pass first. The fiber keeps its worker throughout. `operation` may
/// `unpark` and `spawn`, and its polls do nothing, but it must not wait or stop the world again.
void stop_the_world(Fiber& self, Cause cause, FunctionRef operation);

// The rest is for the operation of a safepoint, and `self` is the fiber that runs it.

/// Makes every poll of `target` a slow one until it calls `end_summons`, so that the host can act on it there.
void summon(Fiber& target);

/// A named part of a pause.
struct Phase {
  std::string_view name;
  int64_t nanoseconds = 0;
};

/// Gives `name`, a literal, to the time since the world stopped or the previous phase ended.
void end_phase(Fiber& self, std::string_view name);

/// Valid until the next phase ends.
std::span<const Phase> phases_so_far(Fiber& self);

/// Runs `lead` here, and `help` on up to `helpers` stopped or idle workers that come before `lead` has returned. It
/// waits only for those that came, so `lead` must be able to finish alone. Neither may throw, and `help` has no fiber.
void run_with_helpers(Fiber& self, unsigned helpers, FunctionRef lead, FunctionRef help);

/// How many fibers `visit_fibers_that_ran` would look at.
size_t count_fibers_that_ran(Fiber& self);

/// Shows each fiber that another has spawned, or that has run, since the previous call, and those for which `visit`
/// returned true in that call. It passes over those that have finished and forgets them, so they may then be freed.
void visit_fibers_that_ran(Fiber& self, const std::function<bool(Fiber&)>& visit);

/// Shrinks the saved stack of a fiber that will probably stay parked. It ends the validity of what `view` returned.
void pack_stack(Fiber& fiber);

}  // namespace heddle::threading
