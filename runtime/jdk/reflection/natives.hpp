#pragma once

#include "runtime/execution/thread.hpp"

// The parts of `add_reflection_natives`, one for each file here.

namespace heddle::runtime {

void add_array_natives();
void add_assertion_natives();
void add_caller_natives();
void add_class_natives();
void add_constant_pool_natives();
void add_invocation_natives();
void add_loader_natives();
void add_member_natives();
void add_method_handle_natives();
void add_module_natives();
void add_nesting_natives();
void add_null_pointer_natives();
void add_perf_natives();
void add_stack_walker_natives();

/// live_frames.cpp: gives a LiveStackFrameInfo its values and monitors.
void fill_live_frame(Thread& thread, Handle info, const Activation& frame);

}  // namespace heddle::runtime
