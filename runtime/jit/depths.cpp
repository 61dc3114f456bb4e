#include "runtime/jit/depths.hpp"

#include "runtime/interpreter/tiering.hpp"
#include "runtime/jit/ir/builder/builder.hpp"

namespace heddle::runtime::jit {
namespace {

/// Room for the scopes of one piece of code, and for a native that it calls with no check.
constexpr uint32_t kMargin = kMostInlinedDepth + (4 << 10);
/// A frame that has left compiled code lies above its marker, so frames may come to be higher than their depths.
constexpr int32_t kLeastBias = -(16 << 10);

uint32_t stack_size(const Thread& thread) {
  return bytes_between(thread.host_frames_base(), thread.host_frames_limit());
}

}  // namespace

uint32_t end_depth(const CompiledFrame& frame) {
  return frame_depth(frame) + frame.code().scopes[frame.site().scope].method->frame_extent;
}

uint32_t most_compiled_depth(const Thread& thread) { return std::max(stack_size(thread), kMargin) - kMargin; }

/// The rest is for C code, which then seldom runs out sooner than it would with no compiled frames.
const std::byte* compiled_stack_limit(const Thread& thread) {
  return thread.native_stack_limit() + stack_size(thread) / 2;
}

bool may_start_compiled_at(const Thread& thread, uint32_t depth) {
  return depth <= most_compiled_depth(thread) && __builtin_frame_address(0) > compiled_stack_limit(thread);
}

}  // namespace heddle::runtime::jit

namespace heddle::runtime {

bool has_room_for_compiled_code(const Thread& thread, const Slot* arguments_end) {
  return thread.compiled.depth_bias >= jit::kLeastBias &&
         jit::may_start_compiled_at(thread, jit::depth_of(thread, arguments_end));
}

}  // namespace heddle::runtime
