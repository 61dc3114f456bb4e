#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

constinit KnownField<Object*> throwable_backtrace{"java/lang/Throwable", "backtrace"};

Object* fill_in(Thread& thread, Handle self, int32_t /*unused*/) {
  fill_in_stack_trace(thread, self);
  return self.get();
}

void fill_from_backtrace(Thread& thread, Handle elements, Handle backtrace, int32_t /*depth*/) {
  if (!backtrace) return;
  const std::vector<Location> stack = read_backtrace(backtrace.get());
  if (stack.size() != static_cast<size_t>(elements.array()->length))
    throw_new(thread, "java/lang/IndexOutOfBoundsException");
  for (int32_t i = 0; const Location& location : stack) {
    fill_stack_trace_element(thread, Local(thread, element_at(elements.array(), i++)), location);
  }
}

void fill_from_throwable(Thread& thread, Handle elements, Handle throwable) {
  fill_from_backtrace(thread, elements, Local(thread, throwable_backtrace.get(throwable)), 0);
}

}  // namespace

void add_throwable_natives() {
  add_natives("java/lang/Throwable", {native<fill_in>("fillInStackTrace")});
  add_natives("java/lang/StackTraceElement", {
                                                 native<fill_from_throwable>("initStackTraceElements"),
                                                 native<fill_from_backtrace>("initStackTraceElements"),
                                             });
}

}  // namespace heddle::runtime
