// What the parser adds in a seeded run, so that compiled code takes just the steps that the interpreter would.

#include "runtime/interpreter/quickening.hpp"
#include "runtime/interpreter/watching.hpp"
#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {

void Parser::prepare_for_steps() {
  if (method_.entry == 0) prepare_method(method_);
  const uint32_t depth = caller_state_ != nullptr ? caller_state_->callee_depth() : 0;
  if (depth + method_.max_locals * sizeof(Slot) + method_.frame_extent > kMostInlinedDepth) {
    throw Bailout{"it has too many locals"};
  }
}

void Parser::take_step(const Field* field) {
  const WatchedSite* site = graph_.is_seeded ? step_at(method_, *instruction_, field) : nullptr;
  if (site == nullptr) return;
  add_with_state(Op::Step, Kind::Void, {}, compress(site), state_before());
  has_stepped_ = true;
}

/// The interpreter takes it in the native's own frame, so that has a scope.
void Parser::take_native_step(Method& native, Arguments arguments) {
  if (!is_watched_native(native)) return;
  add_with_state(Op::Step, Kind::Void, {}, compress(step_of_native(native)),
                 state_on_entry(native, state_after(Kind::Void), arguments));
}

bool Parser::is_watched_native(Method& method) const {
  return graph_.is_seeded && !method.is_interpreted() && step_of_native(method) != nullptr;
}

void Parser::guard_unchanged(Node* holder, size_t offset, Object* value) {
  if (!graph_.is_seeded) return;
  Node* now = code_.load(Aliasing::Raw, BasicType::Object, holder, static_cast<int32_t>(offset));
  guard(code_.compare(Op::Equal, now, graph_.object(value)), TrapReason::Unresolved);
}

}  // namespace heddle::runtime::jit
