#pragma once

// What the interpreter needs from the compiler, which implements it. None of it is used unless `vm.compiles`.

#include <cstdint>

#include "runtime/classes/watcher.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Called from the method's new frame, once in `vm.heat_interval` calls.
void method_is_hot(Thread& thread, Method& method);

/// Called at a loop's header, once in `vm.heat_interval` of the method's back-edges. Returns code that takes over the
/// youngest frame there, which is good until the next poll, or null.
const CompiledCode* loop_is_hot(Thread& thread);

/// In a seeded run, only the interpreter may come near the end of the stack.
bool has_room_for_compiled_code(const Thread& thread, const Slot* arguments_end);
inline bool may_run_compiled(const Thread& thread, const Slot* arguments_end) {
  return watcher == nullptr || has_room_for_compiled_code(thread, arguments_end);
}

/// Runs a compiled method on the arguments that end at `arguments_end`. An exception is left pending.
uint64_t call_compiled(Thread& thread, Method& method, Slot* arguments_end);

struct Handover {
  uint64_t result;
  /// Null if the method has ended and its frame is popped. Otherwise the code gave up: the frame is back, with those of
  /// inlined methods above it, and the youngest one's operands end here.
  Slot* operands_end;
};

/// Runs the rest of the youngest frame's method in `code`. An exception is left pending.
Handover finish_in_compiled(Thread& thread, const CompiledCode& code);

}  // namespace heddle::runtime
