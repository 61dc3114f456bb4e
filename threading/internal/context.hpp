#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>

#include "threading/function_ref.hpp"
#include "threading/internal/fiber_control.hpp"

#ifdef HEDDLE_ASAN
#include <sanitizer/asan_interface.h>
#endif
#ifdef HEDDLE_TSAN
#include <sanitizer/tsan_interface.h>
#endif

// Boost.Context's switch, annotated for the sanitizers.

namespace heddle::threading {

using Transfer = boost::context::detail::transfer_t;

/// Clears ASan's marks from stack bytes whose frames are being moved or will never return.
inline void unpoison([[maybe_unused]] const void* begin, [[maybe_unused]] size_t size) {
#ifdef HEDDLE_ASAN
  __asan_unpoison_memory_region(begin, size);
#endif
}

/// A context that runs `entry` on the C part of `stack`. `entry` starts with `arrive` and ends with `leave_context`.
inline Context make_context(const StackBounds& stack, void (*entry)(Transfer)) {
  Context context;
  const size_t size = stack.origin - stack.bottom;
  context.sp = boost::context::detail::make_fcontext(stack.origin, size, entry);
#ifdef HEDDLE_ASAN
  context.stack_bottom = stack.bottom;
  context.stack_size = size;
#endif
#ifdef HEDDLE_TSAN
  context.tsan_fiber = __tsan_create_fiber(0);
#endif
  return context;
}

/// Cleans up after a context of `make_context` that will not run again and is still in place on `stack`.
inline void destroy_context(Context& context, const StackBounds& stack) {
  unpoison(context.sp, stack.origin - static_cast<std::byte*>(context.sp));
#ifdef HEDDLE_TSAN
  __tsan_destroy_fiber(context.tsan_fiber);
#endif
}

/// Completes a switch on the side that gains control.
[[gnu::always_inline]] inline void arrive(Transfer transfer, [[maybe_unused]] void* fake_stack = nullptr) {
  auto& from = *static_cast<Context*>(transfer.data);
  from.sp = transfer.fctx;
#ifdef HEDDLE_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, &from.stack_bottom, &from.stack_size);
#endif
}

[[gnu::always_inline]] inline Transfer depart(Context& from, const Context& to, [[maybe_unused]] void** fake_stack) {
  void* target = to.sp;
  void* data = &from;
#ifdef HEDDLE_ASAN
  __sanitizer_start_switch_fiber(fake_stack, to.stack_bottom, to.stack_size);
#endif
#ifdef HEDDLE_TSAN
  from.tsan_fiber = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(to.tsan_fiber, 0);
#endif
  // jump_fcontext leaves by an indirect jump, so calling it would unbalance the CPU's return predictor, and every
  // return after a switch would be mispredicted. Enter it by a jump too. The push needs -mno-red-zone.
  Transfer transfer;
  transfer.data = reinterpret_cast<void*>(&boost::context::detail::jump_fcontext);
  asm volatile(
      "lea 1f(%%rip), %%rax\n\t"
      "push %%rax\n\t"
      "jmp *%%rdx\n"
      "1:"
      : "=a"(transfer.fctx), "+d"(transfer.data), "+D"(target), "+S"(data)
      :
      : "rcx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
        "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc");
  return transfer;
}

/// Saves the caller in `from` and continues `to`.
[[gnu::always_inline]] inline void switch_context(Context& from, const Context& to) {
  void* fake_stack = nullptr;
  const Transfer transfer = depart(from, to, &fake_stack);
  arrive(transfer, fake_stack);
}

/// Calls `body`, which must not throw, on the C part of an unused `stack`. It notes in `outer` how far the caller's own
/// stack is in use. A call costs a fraction of two switches.
inline void call_on_stack(const StackBounds& stack, Context& outer, FunctionRef body) {
  struct Call {
    FunctionRef body;
    Context& outer;
  } call{body, outer};
  void (*entry)(Call*) = [](Call* argument) noexcept {
    const Call own = *argument;
#ifdef HEDDLE_ASAN
    __sanitizer_finish_switch_fiber(nullptr, &own.outer.stack_bottom, &own.outer.stack_size);
#endif
    own.body();
#ifdef HEDDLE_ASAN
    __sanitizer_start_switch_fiber(nullptr, own.outer.stack_bottom, own.outer.stack_size);
#endif
  };
#ifdef HEDDLE_ASAN
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack.bottom, stack.origin - stack.bottom);
#endif
  Call* argument = &call;
  void** outer_sp = &outer.sp;
  std::byte* top = stack.origin;
  // An unwinder stops here, as it does at the start of a context.
  asm volatile(
      "mov %%rsp, (%%rsi)\n\t"
      "mov %%rsp, %%rbx\n\t"
      ".cfi_remember_state\n\t"
      ".cfi_undefined %%rip\n\t"
      "and $-16, %%rdx\n\t"
      "mov %%rdx, %%rsp\n\t"
      "call *%%rax\n\t"
      "mov %%rbx, %%rsp\n\t"
      ".cfi_restore_state"
      : "+a"(entry), "+D"(argument), "+S"(outer_sp), "+d"(top)
      :
      : "rbx", "rcx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
        "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc");
#ifdef HEDDLE_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
}

/// The last switch of a context.
[[gnu::always_inline]] inline void leave_context(Context& from, const Context& to) { depart(from, to, nullptr); }

}  // namespace heddle::threading
