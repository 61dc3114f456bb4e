#pragma once

// The throwables that the VM makes. `throw_new` and `attempt` are in runtime/classes/mutator.hpp.

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/classes/host.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// These run no Java code and need next to no memory.
[[noreturn]] void throw_stack_overflow(Thread& thread);
[[noreturn]] void throw_out_of_memory(Thread& thread, std::string_view message);

/// For when not even the heap's reserve has room. The error has no stack trace.
[[noreturn]] void throw_spare_out_of_memory(Thread& thread);

[[noreturn]] void throw_null_pointer(Thread& thread);

/// Runs `body`, and leaves pending what it throws. Running out of metadata becomes an OutOfMemoryError.
template <typename Body>
void run_guarded(Thread& thread, Body&& body) {
  try {
    return body();
  } catch (const JavaException&) {
    return;
  } catch (const std::bad_alloc&) {
    // A fiber must not switch inside a catch block.
  }
  static_cast<void>(attempt([&] { throw_out_of_memory(thread, "Metaspace"); }));
}

/// Throws NullPointerException if `object` is null.
inline Handle require_non_null(Thread& thread, Handle object) {
  if (!object) throw_null_pointer(thread);
  return object;
}

/// These make what an instruction throws, with HotSpot's message.
Object* new_null_pointer_exception(Thread& thread);
Object* new_division_exception(Thread& thread);
Object* new_index_exception(Thread& thread, int32_t index, int32_t length);
Object* new_cast_exception(Thread& thread, const Class& actual, const Class& wanted);
Object* new_array_store_exception(Thread& thread, const Class& value);

/// "java.lang.Error: message", from the fields alone. Does not collect.
std::string describe_throwable(Object* throwable);

/// Initialises the classes of these throwables, and sets one error aside for when not even that can be allocated.
void prepare_vm_exceptions(Thread& thread);

}  // namespace heddle::runtime
