#pragma once

// What the interpreter's loop calls when a cache misses. It has saved the frame's cell first.

#include "runtime/execution/thread.hpp"
#include "runtime/interpreter/cells.hpp"

namespace heddle::runtime {

/// A method and the end of its arguments on the operand stack.
struct Callee {
  Method* method;
  Slot* arguments_end;
};

/// For a method with no entry: follows it if it is a trampoline, and otherwise prepares it or throws.
Callee make_callable(Thread& thread, Callee callee);

/// Selects the target of an `InvokeInterface`, and fills the inline cache if it is empty.
Method& select_for_interface_call(Thread& thread, Cell* cell, Class& receiver);

/// Selects the target of an `InvokeSelected`.
Method& select_for_call(Thread& thread, Cell* cell, Class& receiver);

/// Remembers in a `CheckCast` or `InstanceOf` that `passed` passes, if that cannot go stale.
void cache_passing_class(Thread& thread, Cell* cell, const Class& passed);

/// The distance that a `LookupSwitch` goes for `key`.
int32_t look_up_switch(Cell* cell, int32_t key);

}  // namespace heddle::runtime
