// Calls between the interpreter and compiled code.

#include "runtime/jit/transitions.hpp"

#include "runtime/execution/calls.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "runtime/interpreter/tiering.hpp"
#include "runtime/jit/depths.hpp"
#include "runtime/jit/installed_code.hpp"
#include "runtime/jit/state.hpp"

namespace heddle::runtime::jit {
namespace {

/// Visits the arguments that go in registers, with their slot and width. Returns the slots that they take.
template <typename Visit>
uint32_t for_each_register_argument(const Method& method, Visit visit) {
  uint32_t slot = 0;
  for (size_t i = 0; i < kRegisterArguments && slot < method.argument_slots; i++) {
    const bool is_wide = (method.wide_arguments >> i & 1) != 0;
    visit(i, slot, is_wide);
    slot += is_wide ? 2 : 1;
  }
  return slot;
}

/// Makes the frame that stands for compiled ones. It owns the memory from `owned` on.
void push_marker(Thread& thread, void* place, const Frame* caller, const Slot* owned) {
  thread.frame =
      new (place) Frame{Frame::kCompiledRun, 0, 0, bytes_between(caller, place), bytes_between(owned, place)};
}

/// Gives a native method its frame with no trip through the interpreter, so that parking costs little.
uint64_t call_native(Thread& thread, Method& method, Slot* arguments, uint32_t entry) {
  Frame* const caller = thread.frame;
  Slot* const place = arguments + method.max_locals;
  uint64_t result = 0;
  thread.frame = new (place) Frame{compress(&method), entry, 0, bytes_between(caller, place), 0};
  run_guarded(thread,
              [&] { result = (method.native != nullptr ? method.native : call_jni_method)(thread, arguments); });
  thread.frame = caller;
  return result;
}

/// Runs code whose locals would start at `locals`. The marker must be there.
uint64_t enter(Thread& thread, const Slot* locals, const void* code, const Method* method, const uint64_t* arguments) {
  refresh_context(thread);
  if (watcher == nullptr) [[likely]]
    return shared.stubs.enter(thread.compiled, code, method, arguments);
  const int32_t bias = thread.compiled.depth_bias;
  thread.compiled.callee_depth = depth_of(thread, locals);
  const uint64_t result = shared.stubs.enter(thread.compiled, code, method, arguments);
  thread.compiled.depth_bias = bias;
  return result;
}

}  // namespace

void refresh_context(Thread& thread) {
  const threading::Worker& worker = thread.worker();
  CompiledContext& context = thread.compiled;
  context.deoptimise = shared.stubs.routine(Routine::LeaveInvalidated, true);
  context.poll_word = worker.poll_word();
  context.buffer = &vm.heap->buffer(worker.index());
  const std::byte* stack_limit = thread.native_stack_limit();
  if (watcher != nullptr) [[unlikely]] {
    stack_limit = compiled_stack_limit(thread);
    context.most_depth = most_compiled_depth(thread);
  }
  context.entry_bound =
      reinterpret_cast<uintptr_t>(thread.host_frames_limit()) + reinterpret_cast<uintptr_t>(stack_limit);
}

uint64_t call_uncompiled(Thread& thread, Method& method, ReturnSlot slot) {
  Slot* arguments = scratch_area(thread);
  for_each_register_argument(method, [&](size_t i, uint32_t at, bool is_wide) {
    const uint64_t bits = x64::call_argument(slot, i);
    is_wide ? write_slots(arguments + at, bits) : write_slots(arguments + at, static_cast<Slot>(bits));
  });
  const uint32_t entry = method.entry.load(std::memory_order_acquire);
  if (watcher != nullptr) [[unlikely]] {
    set_depth_of(thread, arguments, thread.compiled.callee_depth);
    // The interpreter takes a native's step.
    return interpret_call(thread, method);
  }
  const bool is_plain_native =
      (method.native != nullptr || (method.is_native() && method.trampoline == Trampoline::None)) && !method.is_leaf &&
      !method.is_synchronized() && entry != 0;
  return is_plain_native ? call_native(thread, method, arguments, entry) : interpret_call(thread, method);
}

}  // namespace heddle::runtime::jit

namespace heddle::runtime {

uint64_t call_compiled(Thread& thread, Method& method, Slot* arguments_end) {
  Slot* const arguments = arguments_end - method.argument_slots;
  std::array<uint64_t, jit::kRegisterArguments> registers;
  const uint32_t taken = jit::for_each_register_argument(method, [&](size_t i, uint32_t at, bool is_wide) {
    registers[i] = is_wide ? read_slots<uint64_t>(arguments + at) : arguments[at];
  });
  if (taken < method.argument_slots) {
    std::copy_backward(arguments + taken, arguments_end, arguments_end + sizeof(Frame) / sizeof(Slot));
  }
  Frame* const caller = thread.frame;
  jit::push_marker(thread, arguments, caller, arguments);
  const uint64_t result = jit::enter(thread, arguments, method.compiled_entry, &method, registers.data());
  thread.frame = caller;
  return result;
}

/// The frame stays where it is, hidden under the marker, for the code to read its locals and perhaps to give it back.
Handover finish_in_compiled(Thread& thread, const CompiledCode& code) {
  Frame& frame = *thread.frame;
  Frame* const caller = frame.caller();
  for (LockRecord& record : thread.locks) {
    if (record.frame == thread.frame_offset()) record.frame = LockRecord::kCompiledFrame;
  }
  jit::push_marker(thread, frame.operands(), caller, frame.locals());
  const std::array<uint64_t, jit::kRegisterArguments> none{};
  const uint64_t result = jit::enter(thread, frame.locals(), code.start, nullptr, none.data());
  if (!thread.frame->marks_compiled_run()) return {0, reinterpret_cast<Slot*>(result)};
  thread.frame = caller;
  return {result, nullptr};
}

}  // namespace heddle::runtime
