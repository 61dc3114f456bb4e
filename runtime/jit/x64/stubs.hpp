#pragma once

// The few pieces of machine code between C++ and compiled code.

#include <array>
#include <span>

#include "runtime/execution/thread.hpp"
#include "runtime/jit/x64/registers.hpp"

namespace heddle::runtime::jit::x64 {

/// How compiled code goes on after a routine: by returning `value` through `slot`.
struct Continuation {
  /// In `slot`: pop the frames above it, and call `Routine::LeaveThrowing` for that one.
  static constexpr uintptr_t kLeaveThrowing = 1;

  uint64_t value;
  ReturnSlot slot;
};

/// Serves the frame at `slot`, under which the registers lie saved.
using Server = Continuation (*)(CompiledContext& context, Routine routine, ReturnSlot slot);

struct Stubs {
  /// Calls compiled code with the arguments that go in registers.
  uint64_t (*enter)(CompiledContext& context, const void* code, const Method* method, const uint64_t* arguments);
  /// By whether they keep the floating-point registers too.
  std::array<std::array<const void*, 2>, kRoutineCount> routines;
  /// Sets the zero flag if the class in eax is a subtype of that in edx. Keeps every other register.
  const void* test_subtype;

  const void* routine(Routine which, bool keeps_reals = false) const {
    return routines[static_cast<int>(which)][keeps_reals ? 1 : 0];
  }
};

inline constexpr size_t kStubsSize = 4096;

/// `memory` is executable, and within 2 GiB of all compiled code.
Stubs make_stubs(std::span<std::byte> memory, Server server, bool is_seeded);

/// Whether the processor has the instructions that compiled code uses: x86-64-v3.
bool is_supported();

/// What a routine was given, and a call that went to `Routine::CallUncompiled`.
inline uint64_t routine_argument(ReturnSlot slot, size_t index) {
  return saved_register(slot, kRoutineArguments[index]);
}
inline uint64_t call_argument(ReturnSlot slot, size_t index) { return saved_register(slot, kJavaArguments[index]); }

/// Makes a frame that returns to `site` call `Routine::LeaveInvalidated`. For safepoints.
void invalidate_site(const CompiledCode& code, const Site& site);
/// How far past the site that call returns to.
inline constexpr size_t kInvalidationCallSize = 4;

/// Turns a writable page into code that jumps to `target`, and returns that code.
const void* make_jump(std::span<std::byte> page, const void* target);

}  // namespace heddle::runtime::jit::x64
