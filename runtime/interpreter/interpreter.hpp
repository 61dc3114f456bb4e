#pragma once

#include "runtime/execution/thread.hpp"
#include "runtime/interpreter/cells.hpp"

namespace heddle::runtime {

// Unlike `execute`, these leave an exception pending and throw none, since a C++ exception costs a microsecond.

/// Calls `method` with arguments that lie just past the youngest frame.
uint64_t interpret_call(Thread& thread, Method& method);

/// Goes on with the frames above `boundary`, from the youngest one's cell with its operands ending at `operands_end`,
/// or from the pending exception if there is one.
uint64_t interpret_frames(Thread& thread, const Frame* boundary, Slot* operands_end);

}  // namespace heddle::runtime
