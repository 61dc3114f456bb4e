#pragma once

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Pops frames until one handles the pending exception, and leaves that at the handler's cell with the exception as its
/// only operand. Returns false, with an exception still pending, if it reaches `boundary` first.
bool unwind(Thread& thread, const Frame* boundary);

}  // namespace heddle::runtime
