#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gc/heap.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// A place in a method.
struct Location {
  uint32_t method_word;
  uint32_t bci;

  Method& method() const { return *expand<Method>(method_word); }
  /// -2 in a native method and -1 if unknown, as StackTraceElement has it.
  int32_t line() const;
};

inline Location location_of(const Activation& frame) { return {compress(&frame.method()), frame.bci()}; }

/// The most frames that a throwable records.
inline constexpr size_t kMaxStackTraceDepth = 1024;

/// The frames that are not hidden, youngest first. For the thread itself, or for anyone during a safepoint. Once the
/// thread runs on, its methods may be unloaded: add their units to the caller's `inspected_units` first.
std::vector<Location> capture_stack(const Thread& thread, size_t limit = SIZE_MAX);

/// "java.lang.Thread.run(Thread.java:840)".
std::string describe(const Location& location);

/// Records the caller's stack in `throwable`, leaving out its constructors and `fillInStackTrace`.
void fill_in_stack_trace(Thread& thread, Handle throwable, gc::UseReserve use_reserve = gc::UseReserve::No);

/// The places in a throwable's `backtrace`, which keeps their classes alive. Does not collect.
std::vector<Location> read_backtrace(Object* backtrace);

/// Whether the frame that made `backtrace` was hidden, so that its first place is not where the throwable arose.
bool top_frame_was_hidden(Object* backtrace);

/// Fills a java.lang.StackTraceElement.
void fill_stack_trace_element(Thread& thread, Handle element, const Location& location);

/// Makes a StackTraceElement[].
Array* new_stack_trace(Thread& thread, std::span<const Location> stack);

/// The stacks of several java.lang.Threads at one safepoint, as a StackTraceElement[][] with null for those that are
/// not alive.
Array* dump_stack_traces(Thread& thread, Handle thread_objects, size_t limit);

}  // namespace heddle::runtime
