#include "runtime/classfile/flow/type_flow.hpp"

#include <fmt/core.h>

#include "runtime/classfile/limits.hpp"

namespace heddle::classfile {
namespace {

/// Returns whether `into` changed.
bool add_written(Subroutine& into, const Subroutine& from) {
  bool changed = false;
  for (size_t i = 0; i < into.written.size(); ++i) {
    if (from.written[i] && !into.written[i]) into.written[i] = changed = true;
  }
  return changed;
}

bool merge_subroutines(Frame& into, const Frame& from) {
  bool changed = std::erase_if(into.subroutines, [&](const Subroutine& subroutine) {
                   return from.find_subroutine(subroutine.entry_bci) == nullptr;
                 }) != 0;
  for (Subroutine& subroutine : into.subroutines) {
    changed |= add_written(subroutine, *from.find_subroutine(subroutine.entry_bci));
  }
  return changed;
}

template <typename Merge>
bool merge_slots(std::span<Type> into, std::span<const Type> from, Merge merge) {
  bool changed = false;
  for (size_t i = 0; i < into.size(); ++i) {
    if (into[i] == from[i]) continue;
    const Type merged = merge(into[i], from[i]);
    changed |= merged != into[i];
    into[i] = merged;
  }
  return changed;
}

Frame frame_after_return(const Frame& at_jsr, const Frame& at_ret, const Subroutine& subroutine) {
  Frame result = at_jsr;
  result.this_uninitialized = at_jsr.this_uninitialized && at_ret.this_uninitialized;
  for (size_t i = 0; i < result.locals.size(); ++i) {
    if (subroutine.written[i]) {
      result.store_slot(i, at_ret.locals[i]);
    } else if (result.locals[i].is_uninitialized() && result.locals[i] != at_ret.locals[i]) {
      // The subroutine could not see this copy, so it may have run the constructor without updating it.
      result.store_slot(i, kTop);
    }
  }
  return result;
}

}  // namespace

uint16_t affordable_slots(const Code& code, uint16_t needed) {
  size_t blocks = 1 + 3 * code.handlers.size();
  for (uint32_t bci = 0, length = 1; bci < code.bytecode.size() && length != 0; bci += length) {
    length = checked_instruction_length(code.bytecode, bci);
    if (length != 0 && kOpcodeTable[code.bytecode[bci]].flow != Flow::Next) blocks += 1 + (length + 3) / 4;
  }
  return affordable_slots(std::min(blocks, code.bytecode.size()), needed);
}

uint16_t affordable_slots(size_t frames, uint16_t needed) {
  if (frames * needed > kMaxFrameSlots) {
    throw Violation(fmt::format("Too many branches and locals to analyse: {} frames of {} slots pass the limit of {}",
                                frames, needed, kMaxFrameSlots));
  }
  return std::min<size_t>(kMaxFrameSlots / frames, UINT16_MAX);
}

TypeFlow::TypeFlow(const Code& code, FlowRules& rules, Returns returns)
    : code_(code), rules_(rules), returns_(returns) {
  find_blocks();
}

void TypeFlow::find_blocks() {
  const auto length = static_cast<uint32_t>(code_.bytecode.size());
  block_of_bci_.assign(length + 1, 0);
  size_t count = 0;
  const auto mark = [&](uint32_t bci) {
    if (block_of_bci_[bci] == 0) ++count;
    block_of_bci_[bci] = 1;
  };

  mark(length);
  for (const ExceptionHandler& handler : code_.handlers) {
    for (const uint16_t bci : {handler.start_bci, handler.end_bci, handler.handler_bci}) mark(bci);
  }
  for (uint32_t bci = 0; bci < length; bci += instruction_length(code_.bytecode, bci)) {
    const Opcode opcode{code_.bytecode[bci]};
    if (info(opcode).flow == Flow::Next && opcode != Opcode::Wide) continue;
    const Instruction instruction = decode(code_.bytecode, bci);
    const Flow flow = info(instruction.opcode).flow;
    for_each_target(code_.bytecode, instruction, mark);
    if (flow != Flow::Next) mark(instruction.next_bci());
    if (flow == Flow::Jsr || flow == Flow::Ret) mark(bci);
    if (flow == Flow::Jsr) calls_.push_back({bci, instruction.next_bci(), instruction.target});
    if (flow == Flow::Ret) ret_bcis_.push_back(bci);
  }

  blocks_.reserve(count);
  for (uint32_t start = 0, end = 1; end <= length; ++end) {
    if (block_of_bci_[end] == 0) continue;
    block_of_bci_[start] = static_cast<uint16_t>(blocks_.size());
    blocks_.push_back({start, end, false, std::nullopt});
    start = end;
  }
}

void TypeFlow::solve(const Frame& entry) {
  frame_.stack.reserve(code_.max_stack);
  flow_to(0, entry, entry.stack);
  // Taking the earliest block first finishes each loop before what follows it.
  while (first_pending_ < blocks_.size()) {
    Block& block = blocks_[first_pending_++];
    if (!block.pending) continue;
    block.pending = false;
    run(block);
  }
  reject_recursion();
  if (returns_ == Returns::AsInHotSpot) reject_second_returns();
}

void TypeFlow::schedule(uint32_t bci) {
  block_at(bci).pending = true;
  first_pending_ = std::min<size_t>(first_pending_, block_of_bci_[bci]);
}

void TypeFlow::run(const Block& block) {
  frame_ = *block.entry;
  frame_.locals_changed = true;
  for (bci_ = block.start;;) {
    if (frame_.locals_changed) flow_to_handlers();
    const Instruction instruction = decode(code_.bytecode, bci_);
    const Flow flow = info(instruction.opcode).flow;
    if (flow == Flow::Jsr) return call_subroutine(instruction);
    if (flow == Flow::Ret) return return_from_subroutine(instruction);

    rules_.execute(instruction, frame_);
    // A constructor that throws may have done its work or not.
    if (instruction.opcode == Opcode::Invokespecial && frame_.locals_changed) flow_to_handlers();
    if (instruction.next_bci() == block.end) {
      for_each_target(code_.bytecode, instruction, [&](uint32_t target) { flow_to(target, frame_, frame_.stack); });
      if (falls_through(flow)) flow_to(block.end, frame_, frame_.stack);
      return;
    }
    bci_ = instruction.next_bci();
  }
}

void TypeFlow::flow_to_handlers() {
  frame_.locals_changed = false;
  for (const ExceptionHandler& handler : code_.handlers) {
    if (!handler.covers(bci_)) continue;
    if (code_.max_stack == 0) violate("Operand stack overflow");
    const Type caught = rules_.caught_type(handler);
    flow_to(handler.handler_bci, frame_, {&caught, 1});
  }
}

void TypeFlow::flow_to(uint32_t bci, const Frame& frame, std::span<const Type> stack) {
  if (bci == code_.bytecode.size()) violate("Falling off the end of the code");
  std::optional<Frame>& entry = block_at(bci).entry;
  if (!entry) {
    entry = frame;
    entry->stack.assign(stack.begin(), stack.end());
  } else if (!merge_into(*entry, frame, stack)) {
    return;
  }
  schedule(bci);
}

bool TypeFlow::merge_into(Frame& into, const Frame& frame, std::span<const Type> stack) {
  if (into.stack.size() != stack.size()) violate("Inconsistent stack height");
  bool changed = frame.this_uninitialized && !into.this_uninitialized;
  into.this_uninitialized |= frame.this_uninitialized;
  changed |= merge_slots(into.locals, frame.locals, [&](Type a, Type b) { return rules_.merge(a, b); });
  changed |= merge_slots(into.stack, stack, [&](Type a, Type b) { return rules_.merge_on_stack(a, b); });
  changed |= merge_subroutines(into, frame);
  return changed;
}

void TypeFlow::call_subroutine(const Instruction& jsr) {
  const Type address(Type::Kind::ReturnAddress, jsr.target);
  frame_.push(address);
  // This may look like recursion only because other paths have yet to arrive; `reject_recursion` decides at the end.
  std::erase_if(frame_.subroutines, [&](const Subroutine& active) { return active.entry_bci == jsr.target; });
  frame_.subroutines.push_back({jsr.target, std::vector<bool>(code_.max_locals)});
  flow_to(jsr.target, frame_, frame_.stack);

  // Even if the subroutine has learnt nothing, it must return to this caller with this caller's locals.
  for (const uint32_t bci : ret_bcis_) {
    const std::optional<Frame>& at_ret = block_at(bci).entry;
    if (at_ret && at_ret->locals[decode(code_.bytecode, bci).index] == address) schedule(bci);
  }
}

void TypeFlow::return_from_subroutine(const Instruction& ret) {
  const Type address = frame_.locals[ret.index];
  if (address.kind() != Type::Kind::ReturnAddress) violate("Register does not contain return address");
  const Subroutine* subroutine = frame_.find_subroutine(address.payload());
  if (subroutine == nullptr) violate("Illegal return from subroutine");
  for (const Call& call : calls_) {
    const std::optional<Frame>& at_jsr = block_at(call.jsr_bci).entry;
    if (call.subroutine_bci == subroutine->entry_bci && at_jsr) {
      Frame after = frame_after_return(*at_jsr, frame_, *subroutine);
      if (returns_ == Returns::AsInHotSpot) merge_subroutines(after, frame_);
      flow_to(call.return_bci, after, frame_.stack);
    }
  }
}

void TypeFlow::reject_recursion() {
  for (const Call& call : calls_) {
    bci_ = call.jsr_bci;
    const std::optional<Frame>& at_jsr = block_at(bci_).entry;
    if (at_jsr && at_jsr->find_subroutine(call.subroutine_bci) != nullptr) violate("Recursive call to jsr entry");
  }
}

void TypeFlow::reject_second_returns() {
  std::vector<bool> has_return(code_.bytecode.size());
  for (const uint32_t bci : ret_bcis_) {
    bci_ = bci;
    const std::optional<Frame>& at_ret = block_at(bci).entry;
    if (!at_ret) continue;
    const uint32_t entry_bci = at_ret->locals[decode(code_.bytecode, bci).index].payload();
    if (has_return[entry_bci]) violate("Multiple returns to single jsr");
    has_return[entry_bci] = true;
  }
}

}  // namespace heddle::classfile
