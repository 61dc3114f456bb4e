#pragma once

#include "runtime/execution/thread.hpp"

namespace heddle::runtime::jit {

/// Gives the youngest compiled frame to the interpreter, with `result` if its site waits for one, or with the pending
/// exception. Returns what the frame should return to its caller, with any exception pending.
///
/// The interpreter runs the method to its end, unless the code took it over at a loop. Then the frames go back where
/// they were, for the interpreter that had them, and the result is the end of their operands. So a frame that changes
/// tiers many times does not deepen the stack.
uint64_t deoptimise(Thread& thread, const CompiledFrame& frame, uint64_t result);

}  // namespace heddle::runtime::jit
