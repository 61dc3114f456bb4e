#pragma once

// Calls from C++ into Java.

#include <array>
#include <span>

#include "runtime/execution/thread.hpp"
#include "runtime/execution/values.hpp"

namespace heddle::runtime {

/// Runs exactly `method`, whose class must be linked, and returns its result as `from_bits` reads it. The arguments are
/// in a frame before anything can collect, so they may be raw references. The interpreter implements it.
uint64_t execute(Thread& thread, Method& method, std::span<const Slot> arguments);

/// `execute` with C++ values: primitives, objects, handles and nullptr.
template <typename Result = void, typename... Arguments>
Result call(Thread& thread, Method& method, const Arguments&... arguments) {
  std::array<Slot, (kSlotsOf<Arguments> + ... + 0)> slots;
  [[maybe_unused]] Slot* next = slots.data();
  ((write_slots<std::conditional_t<std::is_base_of_v<Handle, Arguments>, Handle, Arguments>>(next, arguments),
    next += kSlotsOf<Arguments>),
   ...);
  return from_bits<Result>(execute(thread, method, slots));
}

/// Runs the native method of the youngest frame through JNI, binding it first if need be. It is a `NativeEntry`, and
/// the JNI layer implements it.
uint64_t call_jni_method(Thread& thread, Slot* arguments);

}  // namespace heddle::runtime
