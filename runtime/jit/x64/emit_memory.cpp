// Nodes that touch objects: accesses, barriers, allocation, type tests and locks.

#include "gc/buffer_supply.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/jit/ir/layout.hpp"
#include "runtime/jit/x64/emitter.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

using Xbyak::RegExp;

constexpr int32_t kCursor = offsetof(gc::AllocationBuffer, cursor);
constexpr int32_t kLimit = offsetof(gc::AllocationBuffer, limit);
constexpr int32_t kLockWord = offsetof(Object, lock_word);
/// The second word of a lock record that compiled code has pushed.
constexpr uint32_t kOwnRecord = LockRecord::kCompiledFrame;
constexpr uint32_t kRecursiveRecord = kOwnRecord | uint32_t{1} << 31;
constexpr int32_t kRecordSize = sizeof(LockRecord);
/// Past this many elements the size of an array might not fit an immediate.
constexpr uint32_t kMostInlineLength = 1 << 20;

int32_t lock_stack(LockRecord* LockStack::*part) { return context_to(&Thread::locks) + offset_in<LockStack>(part); }

}  // namespace

RegExp Emitter::address_of(const Step& step, size_t index_count, int scale, int32_t offset) {
  const bool is_compressed = step.node->input(0)->kind == Kind::Ref;
  const RegExp base = is_compressed ? object(step, 0) : RegExp(wide_input(step, 0));
  if (index_count == 0) return base + offset;
  if (step.inputs[1].is_constant()) return base + static_cast<int32_t>(immediate(step, 1));
  const Xbyak::Reg64 index = wide_input(step, 1);
  if (scale == 1) return index + base + offset;
  if (!is_compressed) return base + index * scale + offset;
  if (scale == gc::kObjectAlignment) {
    lea(rax, ptr[wide_input(step, 0) + index]);
    return rax * scale + offset;
  }
  lea(rax, ptr[base]);
  return rax + index * scale + offset;
}

void Emitter::emit_load(const Step& step) {
  const Node& node = *step.node;
  const int scale = node.aliasing == Aliasing::Element ? static_cast<int>(size_of(node.type)) : 1;
  const RegExp at = address_of(step, node.inputs.size() - 1, scale, static_cast<int32_t>(node.constant));
  switch (node.type) {
    case BasicType::Boolean: return movzx(result(step), byte[at]);
    case BasicType::Byte: return movsx(result(step), byte[at]);
    case BasicType::Char: return movzx(result(step), word[at]);
    case BasicType::Short: return movsx(result(step), word[at]);
    case BasicType::Float: return vmovss(real(step.result), dword[at]);
    case BasicType::Double: return vmovsd(real(step.result), qword[at]);
    default: return mov(result(step), ptr[at]);
  }
}

void Emitter::emit_store(const Step& step) {
  const Node& node = *step.node;
  const int size = static_cast<int>(size_of(node.type));
  const size_t value = node.inputs.size() - 1;
  const RegExp at =
      address_of(step, value - 1, node.aliasing == Aliasing::Element ? size : 1, static_cast<int32_t>(node.constant));
  if (is_real(kind_of(node.type))) {
    size == 8 ? vmovsd(qword[at], real_input(step, value)) : vmovss(dword[at], real_input(step, value));
  } else if (step.inputs[value].is_constant()) {
    const int64_t bits = node.value()->constant;
    size == 1   ? mov(byte[at], static_cast<int8_t>(bits))
    : size == 2 ? mov(word[at], static_cast<int16_t>(bits))
                : mov((size == 4 ? dword : qword)[at], bits);
  } else {
    mov(ptr[at], wide_input(step, value).changeBit(8 * size));
  }
  if (node.needs_barrier) emit_barrier(at);
}

void Emitter::emit_update(const Step& step) {
  const Node& node = *step.node;
  const size_t value = node.inputs.size() - 1;
  const RegExp at = address_of(step, 1, 1, 0);
  const Xbyak::Reg32e old = general(kRax, kind_of(node.type));
  mov(old, input(step, 2));
  if (node.op != Op::Exchange) lock();
  if (node.op == Op::Exchange) {
    xchg(ptr[at], old);
  } else {
    node.op == Op::FetchAndAdd ? xadd(ptr[at], old) : cmpxchg(ptr[at], input(step, value));
  }
  if (node.op == Op::CompareAndSet) {
    sete(al);
    movzx(eax, al);
  }
  if (node.needs_barrier) emit_barrier(at);
  take_result(step);
}

/// Keeps rax.
void Emitter::emit_barrier(const RegExp& address) {
  const gc::CollectorTraits& collector = target_.collector;
  if (collector.barrier == gc::BarrierKind::None) return;
  lea(rdx, ptr[address]);
  shr(rdx, collector.card_shift);
  auto table = reinterpret_cast<uintptr_t>(collector.cards);
  if (table > INT32_MAX) {
    push(rax);
    mov(rax, std::exchange(table, 0));
    add(rdx, rax);
    pop(rax);
  }
  cmp(byte[rdx + table], collector.dirty_card);
  const int32_t is_dirty = skip_if(Flag::Equal);
  mov(byte[rdx + table], collector.dirty_card);
  land(is_dirty);
}

void Emitter::emit_allocation(const Step& step) {
  const Class& type = step.node->metadata<Class>();
  SlowPath& slow = defer([this, &step, &type] {
    mov(eax, type.word());
    if (type.is_array()) emit_move(step.inputs[0], Location::of_register(kRdx), Kind::Int);
    call_routine(type.is_array() ? Routine::NewArray : Routine::NewInstance, step);
    take_result(step);
  });
  mov(rdx, qword[r15 + offsetof(CompiledContext, buffer)]);
  const bool has_fixed_size = !type.is_array() || step.inputs[0].is_constant();
  int32_t size = 0;
  if (has_fixed_size) {
    const uint32_t length = type.is_array() ? immediate(step, 0) : 0;
    if (length > kMostInlineLength) jump(slow.entry);
    size = static_cast<int32_t>(type.is_array()
                                    ? gc::array_size(type, static_cast<int32_t>(length % (2 * kMostInlineLength)))
                                    : type.instance_size);
    mov(rax, qword[rdx + kCursor]);
    add(rax, size);
  } else {
    vmovq(xmm15, qword[rdx + kCursor]);
    lea(rax, ptr[wide_input(step, 0) * (1 << type.element_shift) + (Array::kDataOffset + gc::kObjectAlignment - 1)]);
    and_(rax, -static_cast<int32_t>(gc::kObjectAlignment));
    add(rax, qword[rdx + kCursor]);
  }
  cmp(rax, qword[rdx + kLimit]);
  jump_if(Flag::Above, slow.entry);
  mov(qword[rdx + kCursor], rax);
  prefetcht0(ptr[rax + gc::BufferSupply::kStep]);
  has_fixed_size ? sub(rax, size) : vmovq(rax, xmm15);
  mov(dword[rax + offsetof(Object, shape_word)], static_cast<int32_t>(type.word()));
  if (type.is_array()) {
    has_fixed_size ? mov(dword[rax + Array::kLengthOffset], immediate(step, 0))
                   : mov(dword[rax + Array::kLengthOffset], input(step, 0));
  }
  // The address is aligned, so this shifts it.
  rorx(Xbyak::Reg64(step.result), rax, gc::kRefShift);
  bind(slow.back);
}

/// Sets the zero flag if the object passes.
void Emitter::emit_instance_test(const Step& step, const Node& test) {
  std::array<int32_t, 3> exits{};
  size_t exit_count = 0;
  if (!test.is_non_null) {
    const bool null_passes = test.constant != 0;
    cmp(input(step, 0), null_passes ? 0 : 1);
    exits[exit_count++] = skip_if(null_passes ? Flag::Equal : Flag::Below);
  }
  const Xbyak::Address shape = dword[object(step, 0) + offsetof(Object, shape_word)];
  const int32_t display = offset_in<Class>(&Class::display);
  const Class* type = step.inputs[1].is_constant() ? &step.inputs[1].constant->metadata<Class>() : nullptr;
  if (type == nullptr) {
    // A class with no place in the display is compared with Object, which it is not.
    mov(eax, shape);
    movzx(edx, byte[wide_input(step, 1) + offset_in<Class>(&Class::display_index)]);
    and_(edx, Class::kDisplaySize - 1);
    cmp(input(step, 1), dword[rax + rdx * 4 + display]);
    exits[exit_count++] = skip_if(Flag::Equal);
    mov(edx, input(step, 1));
    call_stub(target_.stubs.test_subtype);
  } else if (Facts::instance_or_null(*type).is_exact) {
    cmp(shape, type->word());
  } else if (type->display_index < Class::kDisplaySize) {
    mov(eax, shape);
    cmp(dword[rax + display + 4 * type->display_index], type->word());
  } else {
    mov(eax, shape);
    if (test.class_hint != nullptr || !type->is_interface()) {
      cmp(eax, (test.class_hint != nullptr ? test.class_hint : type)->word());
      exits[exit_count++] = skip_if(Flag::Equal);
    }
    mov(edx, type->word());
    call_stub(target_.stubs.test_subtype);
  }
  for (size_t i = 0; i < exit_count; i++) land(exits[i]);
}

/// As `selected_before`.
void Emitter::emit_interface_target(const Step& step) {
  const Method& resolved = step.node->metadata<Method>();
  SlowPath& slow = defer([this, &step, &resolved] {
    mov(eax, input(step, 0));
    mov(edx, compress(&resolved));
    call_routine(Routine::SelectMethod, step);
  });
  const RegExp interfaces = wide_input(step, 0) + offset_in<Class>(&Class::all_interfaces);
  mov(rax, qword[interfaces + kSpanData]);
  mov(edx, dword[interfaces + kSpanSize]);
  Label next;
  bind(next);
  dec(edx);
  jump_if(Flag::Sign, slow.entry);
  add(rax, sizeof(InterfaceEntry));
  const RegExp entry = rax - sizeof(InterfaceEntry);
  cmp(dword[entry + offsetof(InterfaceEntry, interface)], resolved.holder->word());
  jump_if(Flag::NotEqual, next);
  mov(rax, qword[entry + offsetof(InterfaceEntry, selected)]);
  mov(eax, dword[rax + 4 * resolved.index()]);
  test(eax, eax);
  jump_if(Flag::Equal, slow.entry);
  bind(slow.back);
  take_result(step);
}

void Emitter::require_steps_left(Label& slow) {
  if (!graph_.is_seeded) return;
  test(r14d, r14d);
  jump_if(Flag::Equal, slow);
}

/// As `try_enter_thin`.
void Emitter::emit_monitor_enter(const Step& step) {
  const Xbyak::Address top = qword[r15 + lock_stack(&LockStack::top)];
  const auto push_record = [this, &step, top](uint32_t tag) {
    mov(rdx, top);
    mov(dword[rdx], input(step, 0));
    mov(dword[rdx + sizeof(Ref)], static_cast<int32_t>(tag));
    add(rdx, kRecordSize);
    mov(top, rdx);
    if (graph_.is_seeded && tag != kRecursiveRecord) dec(r14d);
  };
  SlowPath& slow = defer([this, &step] {
    mov(eax, input(step, 0));
    call_routine(Routine::EnterMonitor, step);
  });
  // A thread's address has 32 bits, so the lower half of the monitor's owner is all of it.
  SlowPath& inflated = defer([this, &slow, push_record] {
    test(al, kInflated);
    jump_if(Flag::Equal, slow.entry);
    push(rcx);
    lea(ecx, ptr[rax - kInflated]);
    xor_(eax, eax);
    lock();
    cmpxchg(dword[rcx + threading::Monitor::kOwnerOffset], edx);
    mov(eax, ecx);
    pop(rcx);
    jump_if(Flag::NotEqual, slow.entry);
    mov(dword[rax + threading::Monitor::kDepthOffset], 1);
    push_record(kOwnRecord);
  });
  SlowPath& held = defer([this, &inflated, push_record] {
    cmp(eax, edx);
    jump_if(Flag::NotEqual, inflated.entry);
    push_record(kRecursiveRecord);
  });
  require_steps_left(slow.entry);
  mov(rdx, top);
  cmp(rdx, qword[r15 + lock_stack(&LockStack::limit)]);
  jump_if(Flag::Equal, slow.entry);
  lea(edx, ptr[r15 + context_to_thread()]);
  mov(eax, dword[object(step, 0) + kLockWord]);
  test(eax, eax);
  jump_if(Flag::NotEqual, held.entry);
  lock();
  cmpxchg(dword[object(step, 0) + kLockWord], edx);
  jump_if(Flag::NotEqual, slow.entry);
  push_record(kOwnRecord);
  bind(slow.back);
  bind(held.back);
  bind(inflated.back);
}

/// The second input is a zero.
void Emitter::emit_monitor_exit(const Step& step) {
  const Xbyak::Address top = qword[r15 + lock_stack(&LockStack::top)];
  SlowPath& slow = defer([this, &step] {
    emit_move(step.inputs[0], Location::of_register(kRax), Kind::Ref);
    call_routine(Routine::ExitMonitor, step);
  });
  const Xbyak::Address tag = dword[rax - kRecordSize + sizeof(Ref)];
  SlowPath& not_own = defer([this, &slow, tag] {
    cmp(tag, kRecursiveRecord);
    jump_if(Flag::NotEqual, slow.entry);
  });
  require_steps_left(slow.entry);
  mov(rax, top);
  mov(edx, dword[rax - kRecordSize]);
  cmp(edx, input(step, 0));
  jump_if(Flag::NotEqual, slow.entry);
  cmp(tag, kOwnRecord);
  jump_if(Flag::NotEqual, not_own.entry);
  const Xbyak::Address lock_word = dword[rdx * gc::kObjectAlignment + kLockWord];
  SlowPath& inflated = defer([this, &step, &slow, lock_word] {
    mov(edx, lock_word);
    test(dl, kInflated);
    jump_if(Flag::Equal, slow.entry);
    lock();
    cmpxchg(dword[rdx + threading::Monitor::kOwnerOffset - kInflated], input(step, 1));
    jump_if(Flag::NotEqual, slow.entry);
  });
  lea(eax, ptr[r15 + context_to_thread()]);
  cmp(eax, lock_word);
  jump_if(Flag::NotEqual, inflated.entry);
  lock();
  cmpxchg(lock_word, input(step, 1));
  jump_if(Flag::NotEqual, slow.entry);
  bind(not_own.back);
  bind(inflated.back);
  sub(top, kRecordSize);
  bind(slow.back);
}

}  // namespace heddle::runtime::jit::x64
