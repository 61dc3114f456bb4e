#include "runtime/jit/passes/argument_escapes.hpp"

#include <algorithm>
#include <bit>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Instruction;
using classfile::Opcode;

constexpr uint32_t kMostDepth = 8;
constexpr size_t kMostBytecode = 8000;
constexpr uint32_t kMostSlots = 63;

/// A frame's locals and then its operands, with a bit for each that may hold the object.
struct Holders {
  uint64_t bits = 0;
  uint32_t top = 0;
  bool is_reached = false;

  uint64_t pop(uint32_t count) {
    const uint64_t popped = bits >> (top -= count);
    bits ^= popped << top;
    return popped;
  }
  void push(uint64_t pushed, uint32_t count) {
    bits |= pushed << top;
    top += count;
  }
};

uint32_t slots_of(std::string_view descriptor) { return classfile::slot_count(value_type(descriptor)); }

/// Follows one argument through one method.
class Follower {
 public:
  Follower(ArgumentEscapes& callees, const Method& method, const Class& type)
      : callees_(callees),
        method_(method),
        pool_(method.holder->pool()),
        type_(type),
        before_(method.code().bytecode.size()) {}

  Reach run(uint32_t slot) {
    flow_to(0, {uint64_t{1} << slot, method_.max_locals});
    while (!work_.empty() && reach_ != Reach::Anywhere) {
      const Instruction instruction = classfile::decode(method_.code().bytecode, work_.back());
      work_.pop_back();
      Holders frame = before_[instruction.bci];
      for (const classfile::ExceptionHandler& handler : method_.code().handlers) {
        if (handler.covers(instruction.bci))
          flow_to(handler.handler_bci,
                  {frame.bits & ((uint64_t{1} << method_.max_locals) - 1), method_.max_locals + 1U});
      }
      execute(instruction, frame);
      for_each_target(method_.code().bytecode, instruction, [&](uint32_t target) { flow_to(target, frame); });
      if (falls_through(info(instruction.opcode).flow)) flow_to(instruction.next_bci(), frame);
    }
    return reach_;
  }

 private:
  void flow_to(uint32_t bci, const Holders& frame) {
    Holders& known = before_[bci];
    if (known.is_reached && (frame.bits & ~known.bits) == 0) return;
    known = {known.bits | frame.bits, frame.top, true};
    work_.push_back(bci);
  }

  void let_out(uint64_t holders, Reach how_far = Reach::Anywhere) {
    if (holders != 0) reach_ = std::max(reach_, how_far);
  }

  void execute(const Instruction& instruction, Holders& frame) {
    const Opcode opcode = instruction.opcode;
    const classfile::OpcodeInfo& facts = info(opcode);
    if (!facts.fixed_effect) return is_invoke(opcode) ? invoke(instruction, frame) : use_pool(instruction, frame);
    const uint64_t popped = frame.pop(facts.popped_slots);
    if (is_stack_shuffle(opcode)) {
      for (const char name : facts.pushes) frame.push(popped >> facts.pops.find(name) & 1, 1);
      return;
    }
    uint64_t pushed = 0;
    if (is_local_load(opcode)) {
      pushed = facts.pushes == "A" ? frame.bits >> instruction.index & 1 : 0;
    } else if (is_local_store(opcode)) {
      frame.bits = (frame.bits & ~(uint64_t{1} << instruction.index)) | popped << instruction.index;
    } else if (opcode == Opcode::Checkcast) {
      pushed = popped;
    } else if (opcode == Opcode::Areturn) {
      let_out(popped, Reach::Result);
    } else if (opcode == Opcode::Aastore || opcode == Opcode::Athrow) {
      let_out(popped);
    } else if (facts.flow == classfile::Flow::Jsr) {
      reach_ = Reach::Anywhere;
    }
    frame.push(pushed, facts.pushed_slots);
  }

  void use_pool(const Instruction& instruction, Holders& frame) {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::Multianewarray) frame.pop(instruction.constant);
    if (opcode < Opcode::Getstatic || opcode > Opcode::Putfield) return frame.push(0, opcode == Opcode::Ldc2W ? 2 : 1);
    const uint32_t size = slots_of(pool_.member_ref(instruction.index).descriptor);
    const bool writes = opcode == Opcode::Putfield || opcode == Opcode::Putstatic;
    if (writes) let_out(frame.pop(size));
    if (opcode == Opcode::Getfield || opcode == Opcode::Putfield) frame.pop(1);
    if (!writes) frame.push(0, size);
  }

  void invoke(const Instruction& instruction, Holders& frame) {
    const bool is_dynamic = instruction.opcode == Opcode::Invokedynamic;
    const bool has_receiver = !is_dynamic && instruction.opcode != Opcode::Invokestatic;
    const std::string_view descriptor =
        is_dynamic ? pool_.dynamic(instruction.index).descriptor : pool_.member_ref(instruction.index).descriptor;
    Reach reach = Reach::Callee;
    for (uint64_t passed = frame.pop(classfile::parameter_slots(descriptor) + (has_receiver ? 1 : 0)); passed != 0;
         passed &= passed - 1) {
      const auto slot = static_cast<uint32_t>(std::countr_zero(passed));
      const Method* target = is_dynamic ? nullptr : target_of(instruction, has_receiver && slot == 0);
      reach = std::max(reach, target != nullptr ? callees_.reach_of(*target, slot, type_) : Reach::Anywhere);
    }
    if (reach == Reach::Anywhere) reach_ = reach;
    frame.push(reach == Reach::Result ? 1 : 0, slots_of(classfile::return_descriptor(descriptor)));
  }

  /// Null unless there is just one. The call may never have run, so this goes by names.
  const Method* target_of(const Instruction& instruction, bool is_receiver) const {
    Class& holder = *method_.holder;
    const classfile::MemberRef member = pool_.member_ref(instruction.index);
    const std::string_view name = pool_.class_name(member.class_index);
    Class* named = name == holder.file->name ? &holder : holder.loader->find(name);
    const Method* method =
        named != nullptr && !named->is_interface() ? find_method(*named, member.name, member.descriptor) : nullptr;
    if (method == nullptr || is_statically_bound(*method)) return method;
    if (instruction.opcode == Opcode::Invokespecial)
      return named == &holder || named == holder.super ? method : nullptr;
    const bool has_slot = is_receiver && !method->holder->is_interface() && type_.is_subtype_of(*method->holder);
    return has_slot ? type_.vtable[method->vtable_index] : nullptr;
  }

  ArgumentEscapes& callees_;
  const Method& method_;
  const classfile::ConstantPool& pool_;
  const Class& type_;
  /// By bci.
  std::vector<Holders> before_;
  std::vector<uint32_t> work_;
  Reach reach_ = Reach::Callee;
};

}  // namespace

Reach ArgumentEscapes::reach_of(const Method& method, uint32_t slot, const Class& type) {
  // A recursive call finds this first answer.
  const auto [entry, is_new] = known_.try_emplace({&method, slot, &type}, Reach::Anywhere);
  // Only the code of a linked class has been verified.
  if (!is_new || method.holder->state == ClassState::Loaded || !method.is_interpreted() || depth_ == kMostDepth ||
      bytecode_size_ > kMostBytecode || uint32_t{method.max_locals} + method.code().max_stack > kMostSlots) {
    return entry->second;
  }
  // Object's constructor registers a finalizer.
  if (type.has_finalizer) return entry->second;
  bytecode_size_ += method.code().bytecode.size();
  depth_++;
  entry->second = Follower(*this, method, type).run(slot);
  depth_--;
  return entry->second;
}

}  // namespace heddle::runtime::jit
