#include "runtime/execution/frame_roots.hpp"

#include <algorithm>
#include <bit>

#include "runtime/classes/unit.hpp"
#include "runtime/classfile/flow/reference_maps.hpp"

namespace heddle::runtime {
namespace {

Ref& as_ref(Slot& slot) { return reinterpret_cast<Ref&>(slot); }

void visit_arguments(const Method& method, Slot* slot, gc::RootVisitor& visitor) {
  if (!method.is_static()) visitor.visit(as_ref(*slot++));
  for (const std::string_view parameter : classfile::parameters(method.descriptor)) {
    if (value_type(parameter) == BasicType::Object) visitor.visit(as_ref(*slot));
    slot += slot_count(value_type(parameter));
  }
}

/// Operands from `callee_locals` on are arguments, which the callee owns and may have overwritten.
void visit_frame(Frame& frame, Slot* callee_locals, gc::RootVisitor& visitor) {
  Method& method = frame.method();
  Class& holder = *method.holder;
  if (holder.owner != nullptr) visitor.keep(*holder.owner);
  Slot* locals = frame.locals();
  if (!method.is_interpreted() || frame.cell < first_cell(method)) return visit_arguments(method, locals, visitor);

  Slot* operands = frame.operands();
  size_t depth = (frame.cell & Frame::kOperandsDiscarded) != 0 ? 0 : method.code().max_stack;
  if (callee_locals != nullptr) depth = std::min<size_t>(depth, callee_locals - operands);
  const uint32_t local_count = method.code().max_locals;
  reference_maps_of(method).for_each_reference(
      frame.bci(), {locals, local_count}, {operands, depth},
      [&](uint32_t slot) { visitor.visit(as_ref(slot < local_count ? locals[slot] : operands[slot - local_count])); });
}

void visit_frame(const CompiledFrame& frame, gc::RootVisitor& visitor) {
  CompiledCode& code = frame.code();
  code.seen_on_stack = true;
  // The objects include a token for each class that can be unloaded.
  if (!code.objects.empty()) visitor.visit(code.objects);
  for (const uint16_t index : frame.site().reference_slots.in(code.reference_slots)) {
    visitor.visit(reinterpret_cast<Ref&>(spill_slot(frame.slot(), index)));
  }
  for (uint32_t registers = frame.site().reference_registers; registers != 0; registers &= registers - 1) {
    visitor.visit(reinterpret_cast<Ref&>(saved_register(frame.slot(), std::countr_zero(registers))));
  }
}

}  // namespace

const classfile::ReferenceMaps& reference_maps_of(Method& method) {
  if (method.reference_maps == nullptr) {
    Arena& arena = method.holder->unit->arena();
    method.reference_maps = &arena.make<classfile::ReferenceMaps>(*method.holder->file, *method.declaration, arena);
  }
  return *method.reference_maps;
}

void visit_frames(Thread& thread, gc::RootVisitor& visitor) {
  if (thread.frame == nullptr) return;
  Slot* callee_locals = nullptr;
  for (Frame* frame = thread.view(thread.frame); !frame->is_sentinel(); frame = frame->caller()) {
    if (frame->has_method()) {
      visit_frame(*frame, callee_locals, visitor);
    } else {
      for (CompiledFrame compiled(thread.view(frame->last_compiled())); compiled; compiled = compiled.caller()) {
        visit_frame(compiled, visitor);
      }
    }
    callee_locals = frame->locals();
  }
}

}  // namespace heddle::runtime
