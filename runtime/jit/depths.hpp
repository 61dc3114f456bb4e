#pragma once

// A seeded run must overflow its stack at the same call in either tier, and tell frames apart alike. So it measures by
// depth: the offset in the stack that something would have if every frame were interpreted.
//
// A compiled frame keeps the depth of its locals, and works out its callee's before each call. Interpreted frames above
// it add a bias to their offsets. Compiled code is not entered near the end of either side of the stack, so only the
// interpreter ever finds that a frame does not fit.

#include "runtime/jit/transitions.hpp"

namespace heddle::runtime::jit {

/// Sets the bias, so that this place in the thread's stack has that depth.
inline void set_depth_of(Thread& thread, const void* place, uint32_t depth) {
  thread.compiled.depth_bias = static_cast<int32_t>(depth - bytes_between(thread.host_frames_base(), place));
}

inline uint32_t depth_of(const Thread& thread, const void* place) {
  return bytes_between(thread.host_frames_base(), place) + thread.compiled.depth_bias;
}

/// Of the `Frame` that the innermost scope would have, and of that frame's end.
inline uint32_t frame_depth(const CompiledFrame& frame) { return frame.depth() + frame.site().frame_depth; }
uint32_t end_depth(const CompiledFrame& frame);

/// How deep compiled code may start, and how low on the C side.
uint32_t most_compiled_depth(const Thread& thread);
const std::byte* compiled_stack_limit(const Thread& thread);
bool may_start_compiled_at(const Thread& thread, uint32_t depth);

}  // namespace heddle::runtime::jit
