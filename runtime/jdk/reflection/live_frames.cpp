// LiveStackFrame, the library's internal view of a frame's locals, operands and monitors.

#include "runtime/execution/frame_values.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr int32_t kInterpreted = 1;
constexpr int32_t kCompiled = 2;

constexpr std::string_view kInfo = "java/lang/LiveStackFrameInfo";
constinit KnownField<Object*> info_locals{kInfo, "locals"};
constinit KnownField<Object*> info_operands{kInfo, "operands"};
constinit KnownField<Object*> info_monitors{kInfo, "monitors"};
constinit KnownField<int32_t> info_mode{kInfo, "mode"};
constinit KnownMethod as_primitive{kInfo, "asPrimitive", "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;"};

using Values = std::vector<FrameValues::Value>;

/// The library's slots have 64 bits, and it expects a long or a double whole in one of its two.
int64_t wide_slot(const Values& values, size_t index) {
  const bool has_upper_half = index + 1 < values.size() && !values[index + 1].is_reference;
  return static_cast<int64_t>(values[index].bits | (has_upper_half ? uint64_t{values[index + 1].bits} << 32 : 0));
}

Array* new_slots(Thread& thread, const Activation& frame, Values FrameValues::*part) {
  const auto count = static_cast<int32_t>((values_of(frame).*part).size());
  const Local slots(thread, new_array_of(thread, object_class.get(thread), count));
  // The references are read after that allocation, and stored before the next.
  const Values values = values_of(frame).*part;
  for (int32_t i = 0; i < count; i++) {
    if (values[i].is_reference) set_element(slots, i, from_bits<Object*>(values[i].bits));
  }
  for (int32_t i = 0; i < count; i++) {
    if (!values[i].is_reference) set_element(slots, i, as_primitive.call<Object*>(thread, wide_slot(values, i)));
  }
  return slots.array();
}

}  // namespace

void fill_live_frame(Thread& thread, Handle info, const Activation& frame) {
  info_mode.set(info, frame.interpreted_frame() != nullptr ? kInterpreted : kCompiled);
  info_locals.set(info, new_slots(thread, frame, &FrameValues::locals));
  info_operands.set(info, new_slots(thread, frame, &FrameValues::operands));
  const size_t count = frame.locked_objects().size();
  info_monitors.set(
      info, make_array(thread, object_class.get(thread), count, [&](size_t i) { return frame.locked_objects()[i]; }));
}

}  // namespace heddle::runtime
