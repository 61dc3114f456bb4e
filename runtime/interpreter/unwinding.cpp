#include "runtime/interpreter/unwinding.hpp"

#include "runtime/classes/resolution.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/interpreter/tracer.hpp"

namespace heddle::runtime {
namespace {

/// A catch type that cannot be resolved replaces `exception` with the error.
const classfile::ExceptionHandler* find_handler(Thread& thread, Local& exception) {
  const Method& method = thread.frame->method();
  if (!method.is_interpreted() || thread.frame->cell < first_cell(method)) return nullptr;
  for (const classfile::ExceptionHandler& handler : method.code().handlers) {
    if (!handler.covers(thread.frame->bci())) continue;
    if (handler.catch_type == 0) return &handler;
    const Class* caught = nullptr;
    if (!attempt([&] { caught = &resolve_class(thread, *method.holder, handler.catch_type); })) {
      exception.set(take_exception(thread));
    } else if (is_instance(exception.get(), *caught)) {
      return &handler;
    }
  }
  return nullptr;
}

}  // namespace

bool unwind(Thread& thread, const Frame* boundary) {
  Local exception(thread, take_exception(thread));
  for (; thread.frame != boundary; thread.frame = thread.frame->caller()) {
    Frame& frame = *thread.frame;
    frame.cell |= Frame::kOperandsDiscarded;
    if (tracer != nullptr) tracer->throwing(thread, exception.get());
    if (const classfile::ExceptionHandler* handler = find_handler(thread, exception)) {
      frame.cell = first_cell(frame.method()) + handler->handler_bci * kCellSize;
      write_slots(frame.operands(), exception.get());
      return true;
    }
    if (!exit_frame_monitors(thread) &&
        !attempt([&] { throw_new(thread, "java/lang/IllegalMonitorStateException"); })) {
      exception.set(take_exception(thread));
    }
  }
  thread.pending_exception = exception.ref();
  return false;
}

}  // namespace heddle::runtime
