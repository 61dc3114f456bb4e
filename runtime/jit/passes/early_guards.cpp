#include "runtime/jit/passes/early_guards.hpp"

#include "runtime/jit/ir/history.hpp"

namespace heddle::runtime::jit {
namespace {

/// Of the rounds.
constexpr float kLeastShare = 0.15F;

}  // namespace

EarlyGuards::EarlyGuards(Reducer& reducer, const Loop& loop, const Block& block)
    : reducer_(reducer), entry_(*loop.preheader().end) {
  const auto has_failed = [&](TrapReason reason) {
    return has_trapped(*entry_.state->method, entry_.state->bci, reason);
  };
  // With no state, there is no interpreter to go back to.
  if (entry_.state == nullptr || has_failed(TrapReason::Hoisted)) return;
  if (block.dominates(loop.latch())) {
    reason_ = TrapReason::Hoisted;
  } else if (block.frequency >= kLeastShare * loop.header->frequency && !has_failed(TrapReason::Exception)) {
    reason_ = TrapReason::Exception;
  }
}

bool EarlyGuards::ensure(Test passes) const {
  if (passes.condition->is_constant() || reason_ == TrapReason::None) return passes.is_always(true);
  Node* guard = reducer_.graph().make_node(Op::Guard, Kind::Void, {passes.condition});
  guard->is_negated = passes.is_negated;
  guard->reason = reason_;
  guard->state = entry_.state;
  guard->snapshots = entry_.snapshots;
  reducer_.add(guard);
  return true;
}

}  // namespace heddle::runtime::jit
