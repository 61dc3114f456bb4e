#include "runtime/jdk/reflection/operand_sources.hpp"

#include <algorithm>

namespace heddle::runtime {
namespace {

using classfile::Instruction;
using classfile::Opcode;

struct Effect {
  int popped;
  int pushed;
};

int slots_of(std::string_view descriptor) { return classfile::slot_count(classfile::basic_type(descriptor)); }

Effect call_effect(std::string_view descriptor, int receivers) {
  return {classfile::parameter_slots(descriptor) + receivers, slots_of(classfile::return_descriptor(descriptor))};
}

Effect effect_of(const classfile::ConstantPool& pool, const Instruction& instruction) {
  const auto descriptor = [&] { return pool.member_ref(instruction.index).descriptor; };
  switch (instruction.opcode) {
    case Opcode::Ldc:
    case Opcode::LdcW: return {0, 1};
    case Opcode::Ldc2W: return {0, 2};
    case Opcode::Getstatic: return {0, slots_of(descriptor())};
    case Opcode::Putstatic: return {slots_of(descriptor()), 0};
    case Opcode::Getfield: return {1, slots_of(descriptor())};
    case Opcode::Putfield: return {1 + slots_of(descriptor()), 0};
    case Opcode::Invokevirtual:
    case Opcode::Invokespecial:
    case Opcode::Invokeinterface: return call_effect(descriptor(), 1);
    case Opcode::Invokestatic: return call_effect(descriptor(), 0);
    case Opcode::Invokedynamic: return call_effect(pool.dynamic(instruction.index).descriptor, 0);
    case Opcode::Multianewarray: return {instruction.constant, 1};
    case Opcode::Checkcast: return {0, 0};  // The value keeps its source.
    default: return {info(instruction.opcode).popped_slots, info(instruction.opcode).pushed_slots};
  }
}

}  // namespace

OperandSources::OperandSources(const classfile::ConstantPool& pool, const classfile::Code& code,
                               uint32_t bci_of_interest)
    : pool_(pool), bytecode_(code.bytecode), states_(code.bytecode.size() + 1) {
  states_[0].emplace();
  for (const classfile::ExceptionHandler& handler : code.handlers)
    states_[handler.handler_bci] = State{{kNoSource}, {}};
  for (bool reached_more = true; reached_more;) {
    reached_more = false;
    for (uint32_t bci = 0; bci < bytecode_.size(); bci += classfile::instruction_length(bytecode_, bci)) {
      if (!states_[bci]) continue;
      if (bci == bci_of_interest) return;
      const Instruction instruction = classfile::decode(bytecode_, bci);
      const classfile::Flow flow = info(instruction.opcode).flow;
      State state = *states_[bci];
      // A subroutine returns with the stack as its `jsr` found it.
      if (flow == classfile::Flow::Jsr) reached_more |= flow_to(instruction.next_bci(), state);
      apply(instruction, state);
      if (classfile::falls_through(flow)) reached_more |= flow_to(instruction.next_bci(), state);
      classfile::for_each_target(bytecode_, instruction,
                                 [&](uint32_t target) { reached_more |= flow_to(target, state); });
    }
  }
}

std::optional<Instruction> OperandSources::source(uint32_t bci, size_t depth) const {
  if (!states_[bci] || depth >= states_[bci]->sources.size()) return std::nullopt;
  const uint32_t source = states_[bci]->sources.rbegin()[static_cast<ptrdiff_t>(depth)];
  if (source == kNoSource) return std::nullopt;
  return classfile::decode(bytecode_, source);
}

void OperandSources::apply(const Instruction& instruction, State& state) const {
  const Effect effect = effect_of(pool_, instruction);
  std::vector<uint32_t>& sources = state.sources;
  const size_t kept = sources.size() - std::min<size_t>(effect.popped, sources.size());
  if (classfile::is_stack_shuffle(instruction.opcode)) {
    std::vector<uint32_t> moved(sources.begin() + static_cast<ptrdiff_t>(kept), sources.end());
    moved.resize(effect.popped, kNoSource);
    sources.resize(kept);
    for (const char slot : info(instruction.opcode).pushes) sources.push_back(moved[slot - '0']);
    return;
  }
  sources.resize(kept);
  sources.resize(kept + effect.pushed, instruction.bci);
  if (classfile::is_local_store(instruction.opcode)) {
    const size_t end = std::min<size_t>(instruction.index + effect.popped, kTrackedLocals);
    for (size_t local = instruction.index; local < end; local++) state.stored.set(local);
  }
}

bool OperandSources::flow_to(uint32_t bci, State state) {
  std::optional<State>& known = states_[bci];
  const bool is_new = !known;
  if (known) {
    state.stored |= known->stored;
    for (size_t i = 0; i < std::min(state.sources.size(), known->sources.size()); i++) {
      if (state.sources[i] != known->sources[i]) state.sources[i] = kNoSource;
    }
  }
  known = std::move(state);
  return is_new;
}

}  // namespace heddle::runtime
