#include "runtime/jit/routines.hpp"

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/interpreter/watching.hpp"
#include "runtime/jit/deoptimisation.hpp"
#include "runtime/jit/depths.hpp"
#include "runtime/jit/ir/layout.hpp"
#include "runtime/jit/reports.hpp"
#include "runtime/jit/state.hpp"
#include "runtime/jit/tiering.hpp"
#include "runtime/jit/transitions.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime::jit {
namespace {

using x64::Continuation;

/// The slow paths of instructions, which the interpreter shares.
uint64_t run_slow_path(Thread& thread, Routine routine, uint32_t a, uint32_t b) {
  auto* const object = from_bits<Object*>(a);
  switch (routine) {
    case Routine::CheckEntry:
      if (thread.native_stack_low()) throw_stack_overflow(thread);
      [[fallthrough]];
    case Routine::Poll:
      threading::poll(thread);
      if (watcher == nullptr) obey_orders(thread);
      return 0;
    case Routine::NewInstance: return to_bits(allocate_instance(thread, *expand<Class>(a)));
    case Routine::NewArray: return to_bits(new_array(thread, *expand<Class>(a), static_cast<int32_t>(b)));
    case Routine::NewMultiArray: {
      // An exception's constructor would overwrite them where they are.
      const std::vector<int32_t> lengths(scratch_area(thread), scratch_area(thread) + b);
      return to_bits(new_multi_array(thread, *expand<Class>(a), lengths));
    }
    case Routine::RegisterFinalizer: register_finalizer(thread, Local(thread, object)); return 0;
    case Routine::EnterMonitor: enter_monitor(thread, object, LockRecord::kCompiledFrame); return 0;
    case Routine::ExitMonitor:
      if (!exit_compiled_monitor(thread, object)) throw_new(thread, "java/lang/IllegalMonitorStateException");
      return 0;
    case Routine::SelectMethod: return compress(&select_method(thread, *expand<Class>(a), *expand<Method>(b)));
    case Routine::MakeNullPointer: return to_bits(new_null_pointer_exception(thread));
    case Routine::MakeDivision: return to_bits(new_division_exception(thread));
    case Routine::MakeIndex:
      return to_bits(new_index_exception(thread, static_cast<int32_t>(a), static_cast<int32_t>(b)));
    case Routine::MakeCast: return to_bits(new_cast_exception(thread, class_of(object), *expand<Class>(b)));
    case Routine::MakeArrayStore: return to_bits(new_array_store_exception(thread, class_of(object)));
    default: fatal("compiled code called an unknown routine");
  }
}

Continuation leave(Thread& thread, const CompiledFrame& frame, TrapReason reason, uint64_t result) {
  note_trap(installed(frame), frame.site(), reason);
  report_deoptimised(installed(frame), frame.site(), reason);
  // The code may be freed meanwhile.
  ReturnSlot caller = frame.caller_slot();
  return {deoptimise(thread, frame, result), caller};
}

/// In the stress mode, makes the caller's frame go the way of an invalidated one, so as to test that too.
Continuation trap(Thread& thread, const CompiledFrame& frame) {
  // The code may have left a volatile store's fence to a later one.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const bool is_stress = shared.config.deoptimise_every != 0 && shared.calls_until_trap <= 0;
  if (is_stress) shared.calls_until_trap = static_cast<int32_t>(shared.config.deoptimise_every);
  const Continuation next = leave(thread, frame, frame.site().reason, 0);
  const CompiledFrame caller(next.slot);
  return is_stress && caller && !thread.pending_exception ? leave(thread, caller, TrapReason::None, next.value) : next;
}

Continuation leave_throwing(Thread& thread, const CompiledFrame& frame) {
  // Only a call could have had a handler compiled for it.
  const bool was_call = frame.site().resume >= Resume::After && !installed(frame).is_invalid;
  return leave(thread, frame, was_call ? TrapReason::Handler : TrapReason::None, 0);
}

/// `own_slot` is the one whose registers are saved, and under which this runs.
Continuation unwind(Thread& thread, ReturnSlot slot, ReturnSlot own_slot) {
  for (CompiledFrame frame(slot); frame; frame = CompiledFrame(slot)) {
    const Site& site = frame.site();
    if (!site.catches) {
      slot = frame.caller_slot();
    } else if (site.handler_offset != 0 && !installed(frame).is_invalid) {
      *slot = frame.code().start + site.handler_offset;
      return {to_bits(take_exception(thread)), slot};
    } else if (slot != own_slot) {
      // The handler may need the stack that the dead frames take, after an overflow above all.
      return {0, reinterpret_cast<ReturnSlot>(reinterpret_cast<uintptr_t>(slot) | Continuation::kLeaveThrowing)};
    } else {
      const Continuation next = leave_throwing(thread, frame);
      if (!thread.pending_exception || !CompiledFrame(next.slot)) return next;
      slot = next.slot;
    }
  }
  return {0, slot};
}

/// Gives 1 for a step that has been taken, which the frame passes on if it has been invalidated meanwhile.
Continuation take_step(Thread& thread, const CompiledFrame& frame, const WatchedSite& site) {
  set_depth_of(thread, thread.frame, frame_depth(frame));
  bool is_taken = true;
  run_guarded(thread, [&] { is_taken = watcher->executing(thread, site, nullptr); });
  return is_taken ? Continuation{1, frame.slot()} : leave(thread, frame, TrapReason::None, 0);
}

Continuation dispatch(Thread& thread, Routine routine, ReturnSlot slot) {
  const uint64_t first = x64::routine_argument(slot, 0);
  uint64_t result = 0;
  switch (routine) {
    case Routine::CallUncompiled: return {call_uncompiled(thread, *expand<Method>(first), slot), slot};
    case Routine::Throw: thread.pending_exception = Ref::from_bits(first); break;
    case Routine::LeaveThrowing: break;
    case Routine::Trap: return trap(thread, CompiledFrame(slot));
    case Routine::LeaveInvalidated:
      *slot -= x64::kInvalidationCallSize;
      return leave(thread, CompiledFrame(slot), TrapReason::None, first);
    case Routine::Step: return take_step(thread, CompiledFrame(slot), *expand<WatchedSite>(first));
    default:
      if (watcher != nullptr) [[unlikely]] {
        const CompiledFrame frame(slot);
        if (routine == Routine::CheckEntry && !may_start_compiled_at(thread, frame.depth())) {
          return leave(thread, frame, TrapReason::None, 0);
        }
        set_depth_of(thread, thread.frame->end(), end_depth(frame));
      }
      run_guarded(thread, [&] { result = run_slow_path(thread, routine, first, x64::routine_argument(slot, 1)); });
  }
  return {result, slot};
}

}  // namespace

Continuation serve(CompiledContext& context, Routine routine, ReturnSlot slot) noexcept {
  auto& thread = *reinterpret_cast<Thread*>(reinterpret_cast<std::byte*>(&context) + context_to_thread());
  thread.frame->set_last_compiled(slot);
  Continuation next = dispatch(thread, routine, slot);
  // Frames that have gone back to the interpreter take their exception with them.
  if (thread.pending_exception && thread.frame->marks_compiled_run()) next = unwind(thread, next.slot, slot);
  // A seeded run has one worker, so a step changes nothing in the context.
  if (routine != Routine::Step) refresh_context(thread);
  return next;
}

}  // namespace heddle::runtime::jit
