// The parser's checks, and the way from a throw to its handler.

#include <algorithm>

#include "runtime/classes/metadata.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr float kThrowProbability = 0.001F;

}  // namespace

void Parser::check(Test passes, Routine make, std::initializer_list<Node*> arguments) {
  if (may_speculate(TrapReason::Exception)) return guard(passes, TrapReason::Exception);
  const auto [passed, failed] = code_.fork(passes, 1 - kThrowProbability);
  code_.go_on(failed);
  if (failed != nullptr) throw_exception(call_routine(make, Kind::Ref, arguments, state_before()));
  code_.go_on(passed);
}

void Parser::check_not_null(Node* object) {
  if (!code_.facts(object).is_non_null()) check(!code_.is_null(object), Routine::MakeNullPointer);
}

/// Whether an exception from a call here has been seen to matter to this frame.
bool Parser::expects_exception() const {
  const auto has_caught = [&](const classfile::ExceptionHandler& handler) {
    return handler.covers(bci()) && was_reached(method_, handler.handler_bci);
  };
  return !may_speculate(TrapReason::Handler) || std::ranges::any_of(method_.code().handlers, has_caught) ||
         (caller_ != nullptr && caller_->expects_exception());
}

/// Ends the block, and leaves the frame as it was for the instruction's other paths.
void Parser::throw_exception(Node* exception) {
  if (code_.block() == nullptr) return;
  code_.refine(exception, {1, UINT32_MAX});
  Node* const lowest_operand = std::exchange(slots_[method_.max_locals], exception);
  const uint32_t top = std::exchange(top_, method_.max_locals + 1);
  const auto throwing = [&] { return make_state(bci(), bci(), top_, Resume::Throw); };

  for (const classfile::ExceptionHandler& handler : method_.code().handlers) {
    if (code_.block() == nullptr || !handler.covers(bci())) continue;
    const Class* type = expand<Class>(holder().resolved[handler.catch_type].load(std::memory_order_acquire));
    if (handler.catch_type != 0 && type == nullptr) {
      trap(TrapReason::Unresolved, throwing());
      break;
    }
    const Test catches =
        handler.catch_type == 0 ? Test{code_.integer(1)} : code_.is_instance(exception, graph_.metadata(*type), false);
    if (!was_reached(method_, handler.handler_bci) && may_speculate(TrapReason::Unreached)) {
      guard(!catches, TrapReason::Unreached, throwing());
      continue;
    }
    const auto [caught, passed_on] = code_.fork(catches, 0.9F);
    code_.go_on(caught);
    jump(handler.handler_bci);
    code_.go_on(passed_on);
  }

  if (!may_leave()) trap(TrapReason::None, throwing());
  if (code_.block() != nullptr && method_.is_synchronized()) {
    add_with_state(Op::MonitorExit, Kind::Void, {locks_[0]}, 0, throwing());
  }
  code_.suspend_to(throws, exception);
  slots_[method_.max_locals] = lowest_operand;
  top_ = top;
}

}  // namespace heddle::runtime::jit
