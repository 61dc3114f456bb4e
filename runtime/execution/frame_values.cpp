#include "runtime/execution/frame_values.hpp"

#include "runtime/classfile/flow/reference_maps.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::runtime {
namespace {

FrameValues::Value& value_at(FrameValues& values, size_t place) {
  return place < values.locals.size() ? values.locals[place] : values.operands[place - values.locals.size()];
}

/// The operands that the instruction at `bci` hands to a callee.
size_t outgoing_slots(const Method& method, uint32_t bci) {
  using classfile::Opcode;
  const classfile::Instruction instruction = classfile::decode(method.code().bytecode, bci);
  if (!is_invoke(instruction.opcode)) return 0;
  const classfile::ConstantPool& pool = method.holder->pool();
  if (instruction.opcode == Opcode::Invokedynamic) {
    return classfile::parameter_slots(pool.dynamic(instruction.index).descriptor);
  }
  const size_t receiver = instruction.opcode == Opcode::Invokestatic ? 0 : 1;
  return classfile::parameter_slots(pool.member_ref(instruction.index).descriptor) + receiver;
}

FrameValues interpreted_values(Frame& frame) {
  const Method& method = frame.method();
  // The collector's own maps may be made only during a safepoint.
  std::pmr::monotonic_buffer_resource memory;
  const classfile::ReferenceMaps maps(*method.holder->file, *method.declaration, memory);
  const bool has_operands = (frame.cell & Frame::kOperandsDiscarded) == 0;
  const std::span locals(frame.locals(), method.code().max_locals);
  const std::span operands(frame.operands(),
                           has_operands ? maps.stack_depth(frame.bci()) - outgoing_slots(method, frame.bci()) : 0);
  FrameValues values;
  for (const Slot slot : locals) values.locals.push_back({slot});
  for (const Slot slot : operands) values.operands.push_back({slot});
  maps.for_each_reference(frame.bci(), locals, operands,
                          [&](uint32_t place) { value_at(values, place).is_reference = true; });
  return values;
}

FrameValues compiled_values(const CompiledFrame& frame, const Scope& scope) {
  FrameValues values;
  values.locals.resize(scope.method->max_locals);
  values.operands.resize(scope.stack_depth);
  for (const KeptValue& kept : scope.values.in(frame.code().values)) {
    const uint64_t bits = kept.source == KeptValue::Source::VirtualObject ? 0 : frame.read(kept);
    value_at(values, kept.place) = {static_cast<Slot>(bits), kept.type == BasicType::Object};
    if (slot_count(kept.type) == 2) value_at(values, kept.place + 1) = {static_cast<Slot>(bits >> 32)};
  }
  return values;
}

}  // namespace

FrameValues values_of(const Activation& activation) {
  if (!activation.method().is_interpreted()) return {};
  if (Frame* frame = activation.interpreted_frame()) return interpreted_values(*frame);
  return compiled_values(activation.compiled_frame(), *activation.scope());
}

}  // namespace heddle::runtime
