#pragma once

#include "runtime/execution/thread.hpp"
#include "runtime/interpreter/cells.hpp"

namespace heddle::runtime {

/// Pops frames until one handles the pending exception, and returns the handler's cell, with the exception as that
/// frame's only operand. Returns null, with an exception still pending, if it reaches `boundary` first.
Cell* unwind(Thread& thread, const Frame* boundary);

}  // namespace heddle::runtime
