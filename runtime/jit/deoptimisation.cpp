#include "runtime/jit/deoptimisation.hpp"

#include <algorithm>

#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/opcodes.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "runtime/interpreter/quickening.hpp"
#include "runtime/jit/depths.hpp"
#include "runtime/jit/installed_code.hpp"
#include "runtime/jit/ir/layout.hpp"
#include "runtime/jit/transitions.hpp"

namespace heddle::runtime::jit {
namespace {

using Source = KeptValue::Source;

uint32_t cell_after(const Method& method, uint32_t bci) {
  return first_cell(method) + (bci + classfile::instruction_length(method.code().bytecode, bci)) * kCellSize;
}

/// Whether the call at which a scope waits returns a reference.
bool awaits_reference(const Scope& scope) {
  const classfile::Instruction instruction = classfile::decode(scope.method->code().bytecode, scope.bci);
  if (!is_invoke(instruction.opcode)) return true;
  const classfile::ConstantPool& pool = scope.method->holder->pool();
  const bool is_dynamic = instruction.opcode == classfile::Opcode::Invokedynamic;
  return is_reference(classfile::return_type(is_dynamic ? pool.dynamic(instruction.index).descriptor
                                                        : pool.member_ref(instruction.index).descriptor));
}

/// Turns one compiled frame into interpreted ones.
class Rebuilder {
 public:
  Rebuilder(Thread& thread, const CompiledFrame& frame)
      : thread_(thread), frame_(frame), code_(installed(frame)), site_(frame.site()), roots_(thread) {
    for (int32_t index = site_.scope; index != Scope::kNoCaller; index = code_.scopes[index].caller) {
      scopes_.insert(scopes_.begin(), &code_.scopes[index]);
    }
  }

  /// Returns the end of the operands, or null if the frame has been given up with an error pending.
  Slot* run(uint64_t result) {
    const bool is_reference = site_.resume == Resume::AfterOne && awaits_reference(*scopes_.back());
    const Local reference(thread_, is_reference && !thread_.pending_exception ? from_bits<Object*>(result) : nullptr);
    const Local exception(thread_, take_exception(thread_));
    thread_.frame->set_last_compiled(frame_.slot());
    if (!attempt([&] { make_virtual_objects(); }) || !attempt([&] { require_room(); })) {
      for (uint32_t count = lock_count(); count > 0; count--) exit_compiled_monitor(thread_, nullptr);
      return nullptr;
    }
    thread_.frame->set_last_compiled(frame_.caller_slot());
    Slot* operands_end = build_frames();
    thread_.pending_exception =
        site_.resume == Resume::Throw && !exception ? Ref::from_bits(operands_end[-1]) : exception.ref();
    thread_.compiled.has_stepped = site_.is_step && result != 0 && !thread_.pending_exception;
    if (thread_.pending_exception || site_.resume == Resume::Again) return operands_end;
    thread_.frame->cell = cell_after(*scopes_.back()->method, scopes_.back()->bci);
    write_slots(operands_end, is_reference ? reference.ref().bits() : result);
    return operands_end + (static_cast<int>(site_.resume) - static_cast<int>(Resume::After));
  }

 private:
  static bool is_real_reference(const KeptValue& value) {
    return value.type == BasicType::Object && value.source != Source::VirtualObject;
  }

  /// Values must be read in the order in which `make_virtual_objects` saved them.
  uint64_t read(const KeptValue& value) {
    if (value.source == Source::VirtualObject) return (*roots_)[value.which].bits();
    return is_real_reference(value) && !roots_->empty() ? (*roots_)[next_root_++].bits() : frame_.read(value);
  }

  /// A trap has no map of the frame for the collector, so the references move to roots first, after the new objects.
  void make_virtual_objects() {
    const std::span<const VirtualObject> objects = site_.virtual_objects.in(code_.virtual_objects);
    if (objects.empty()) return;
    roots_->resize(next_root_ = objects.size());
    const auto save = [&](Extent values) {
      for (const KeptValue& value : values.in(code_.values)) {
        if (is_real_reference(value)) roots_->push_back(from_word(frame_.read(value)));
      }
    };
    for (const VirtualObject& object : objects) save(object.values);
    for (const Scope* scope : scopes_) {
      save(scope->values);
      save(skipped_locks(*scope));
    }
    for (size_t i = 0; i < objects.size(); i++) {
      const Class& type = *objects[i].type;
      const size_t size = type.is_array() ? gc::array_size(type, objects[i].length) : type.instance_size;
      (*roots_)[i] = Ref(allocate(thread_, type, size, objects[i].length, gc::UseReserve::Yes));
    }
    for (size_t i = 0; i < objects.size(); i++) {
      for (const KeptValue& field : objects[i].values.in(code_.values))
        write_value((*roots_)[i].get(), field.place, field.type, read(field));
    }
  }

  static Ref from_word(uint64_t bits) { return Ref::from_bits(static_cast<uint32_t>(bits)); }

  void require_room() {
    std::byte* end = thread_.frame->end();
    for (const Scope* scope : scopes_) {
      if (scope->method->entry == 0) prepare_method(*scope->method);
      end += scope->method->max_locals * sizeof(Slot) + scope->method->frame_extent;
    }
    if (end > thread_.host_frames_limit() + threading::kHostFramesReserve / 2) throw_stack_overflow(thread_);
  }

  uint32_t lock_count() const {
    uint32_t count = 0;
    for (const Scope* scope : scopes_) count += scope->lock_count;
    return count;
  }

  Extent skipped_locks(const Scope& scope) const { return code_.skipped_locks[&scope - code_.scopes.data()]; }

  /// Gives the youngest frame its lock records, which start at index `next` or later. Returns where they end.
  size_t pass_locks(const Scope& scope, size_t next) {
    LockStack& records = thread_.locks;
    std::span<const KeptValue> skipped = skipped_locks(scope).in(code_.values);
    const size_t count = scope.lock_count + skipped.size();
    for (size_t position = 0; position < count; position++, next++) {
      if (!skipped.empty() && skipped.front().place == position) {
        if (!try_enter_thin(thread_, from_word(read(skipped.front())).get(), LockRecord::kCompiledFrame))
          fatal("another thread has locked an object that did not escape");
        std::rotate(records.begin() + next, records.end() - 1, records.end());
        skipped = skipped.subspan(1);
      }
      while (records.begin()[next].frame != LockRecord::kCompiledFrame) next++;
      records.begin()[next].frame = thread_.frame_offset();
    }
    return next;
  }

  Slot* build_frames() {
    // The records of this frame's locks are the last of compiled code's.
    size_t next_record = latest_compiled_records(thread_, lock_count()) - thread_.locks.begin();

    Frame* const hidden = code_.loop ? thread_.frame - 1 : nullptr;
    Slot* locals = hidden != nullptr ? hidden->locals() : thread_.frame->operands();
    if (watcher != nullptr) set_depth_of(thread_, locals, frame_.depth());
    const Scope* outer = nullptr;
    for (const Scope* scope : scopes_) {
      Method& method = *scope->method;
      auto* frame = reinterpret_cast<Frame*>(locals + method.max_locals);
      if (frame != hidden) {
        *frame = {compress(&method), 0, outer != nullptr ? cell_after(*outer->method, outer->bci) : 0,
                  bytes_between(thread_.frame, frame), bytes_between(thread_.frame->locals(), frame)};
      }
      frame->cell =
          scope->bci == Scope::kBeforeEntry ? method.entry.load() : first_cell(method) + scope->bci * kCellSize;
      thread_.frame = frame;
      std::fill_n(locals, method.max_locals, 0);
      std::fill_n(frame->operands(), scope->stack_depth, 0);
      for (const KeptValue& value : scope->values.in(code_.values)) {
        Slot* slot = value.place < method.max_locals ? locals + value.place
                                                     : frame->operands() + (value.place - method.max_locals);
        slot_count(value.type) == 2 ? write_slots(slot, read(value))
                                    : write_slots(slot, static_cast<Slot>(read(value)));
      }
      next_record = pass_locks(*scope, next_record);
      locals = frame->operands() + scope->stack_depth;
      outer = scope;
    }
    return locals;
  }

  Thread& thread_;
  const CompiledFrame& frame_;
  const InstalledCode& code_;
  const Site& site_;
  /// Outermost first.
  std::vector<const Scope*> scopes_;
  ExtraRoots roots_;
  size_t next_root_ = 0;
};

}  // namespace

uint64_t deoptimise(Thread& thread, const CompiledFrame& frame, uint64_t result) {
  const Frame* marker = thread.frame;
  const bool entered_at_loop = installed(frame).loop.has_value();
  Slot* operands_end = Rebuilder(thread, frame).run(result);
  if (operands_end == nullptr || entered_at_loop) return reinterpret_cast<uint64_t>(operands_end);
  return interpret_frames(thread, marker, operands_end);
}

}  // namespace heddle::runtime::jit
