// The parser's records of the frame, and the nodes that hand it back to the interpreter.

#include <algorithm>

#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/history.hpp"

namespace heddle::runtime::jit {

/// Keeps the locals that are live at `live_at`, and the operands below `top`.
const State* Parser::make_state(uint32_t bci, uint32_t live_at, uint32_t top, Resume resume) {
  State& state = *graph_.make<State>(&method_, caller_state_, static_cast<int32_t>(bci),
                                     static_cast<uint16_t>(top - method_.max_locals), resume);
  state.catches =
      !locks_.empty() || (caller_state_ != nullptr && caller_state_->catches) ||
      std::ranges::any_of(method_.code().handlers, [&](const auto& handler) { return handler.covers(bci); });
  const auto is_kept = [&](uint32_t slot) {
    return slots_[slot] != nullptr && (slot >= method_.max_locals || flow_.is_live(live_at, slot));
  };
  size_t count = 0;
  for (uint32_t slot = 0; slot < top; slot++) count += is_kept(slot) ? 1 : 0;
  state.values = graph_.make_array<Placed>(count + locks_.size());
  for (uint32_t slot = 0, next = 0; next < count; slot++) {
    if (is_kept(slot)) state.values[next++] = {slots_[slot], static_cast<uint16_t>(slot), type_of(slots_[slot]->kind)};
  }
  for (Node* object : locks_) state.values[count++] = {object, Placed::kLock, BasicType::Object};
  return &state;
}

const State* Parser::state_on_entry(Method& method, const State* caller, Arguments arguments) {
  State& state = *graph_.make<State>(&method, caller, Scope::kBeforeEntry);
  state.catches = caller != nullptr && caller->catches;
  state.values = graph_.make_array<Placed>(arguments.size());
  for (size_t i = 0, slot = 0; i < arguments.size(); slot += is_wide(arguments[i++]->kind) ? 2 : 1) {
    state.values[i] = {arguments[i], static_cast<uint16_t>(slot), type_of(arguments[i]->kind)};
  }
  return &state;
}

const State* Parser::state_before() {
  if (state_before_ == nullptr) state_before_ = make_state(bci(), bci(), top_before_, Resume::Again);
  return state_before_;
}

const State* Parser::state_after(Kind result) {
  return make_state(bci(), bci(), top_,
                    result == Kind::Void ? Resume::After
                    : is_wide(result)    ? Resume::AfterTwo
                                         : Resume::AfterOne);
}

Node* Parser::add_with_state(Op op, Kind kind, std::initializer_list<Node*> inputs, int64_t constant,
                             const State* state) {
  Node* node = graph_.make_node(op, kind, inputs, constant);
  node->state = state;
  return code_.add(node);
}

Node* Parser::call_routine(Routine routine, Kind result, std::initializer_list<Node*> arguments, const State* state) {
  return add_with_state(Op::CallRoutine, result, arguments, static_cast<int64_t>(routine), state);
}

bool Parser::may_speculate(TrapReason reason) const {
  const bool needs_profile = reason == TrapReason::Unreached || reason == TrapReason::Receiver;
  if (needs_profile && !code_.request.has_profile) return false;
  return !is_ahead_of_time() && !has_stepped_ && !has_trapped(method_, bci(), reason);
}

void Parser::guard(Test passes, TrapReason reason, const State* state) {
  if (passes.is_always(true)) return;
  Node* node = graph_.make_node(Op::Guard, Kind::Void, {passes.condition});
  node->is_negated = passes.is_negated;
  node->reason = reason;
  node->state = state != nullptr ? state : state_before();
  code_.add(node);
}

void Parser::trap(TrapReason reason, const State* state) { guard({code_.integer(0)}, reason, state); }

}  // namespace heddle::runtime::jit
