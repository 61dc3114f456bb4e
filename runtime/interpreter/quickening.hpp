#pragma once

#include "runtime/execution/thread.hpp"
#include "runtime/interpreter/cells.hpp"

namespace heddle::runtime {

/// Gives a method that is not abstract its cells and frame size, before its first call. Does not collect.
void prepare_method(Method& method);

/// Resolves the instruction at the youngest frame's cell, writes its operands and returns its operation. The cell keeps
/// that operation too, unless it depends on a class that the caller is still initialising: others must wait for that.
Op quicken(Thread& thread, const Slot* operands_end);

}  // namespace heddle::runtime
