#include <algorithm>

#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/jit/ir/history.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

class Hoisting {
 public:
  Hoisting(Reducer& reducer, Loop& loop) : reducer_(reducer), graph_(reducer.graph()), loop_(loop) {}

  void run(Block& block) {
    graph_.poll();
    may_guard_ = may_guard_before(loop_) && block.dominates(loop_.latch());
    std::erase_if(block.nodes, [&](Node* node) {
      return std::ranges::all_of(node->inputs, [&](Node* input) { return loop_.is_invariant(input); }) && hoist(*node);
    });
  }

 private:
  bool hoist(Node& node) {
    if (node.op == Op::Guard) {
      const Test passes = reducer_.test(node.input(0));
      return ensure(node.is_negated ? !passes : passes);
    }
    if (!is_safe_before_loop(node)) return false;
    // The old node stays in the reducer's table, so a copy moves.
    Node* copy = graph_.make_node(node.op, node.kind);
    const uint32_t id = copy->id;
    *copy = node;
    copy->id = id;
    // Less may be known of the array here than where the load stood. The reducer infers other nodes' facts anew.
    if (node.op == Op::Load && node.aliasing == Aliasing::Element) {
      copy->facts = element_facts(reducer_.facts(node.input(0)), node.type);
    }
    node.replacement = reducer_.add(copy);
    return true;
  }

  bool ensure(Test test) { return test.is_always(true) || (may_guard_ && guard_before(reducer_, loop_, test)); }

  bool ensure_instance(Node* object, const Class* type) {
    return type != nullptr &&
           ensure(reducer_.test(reducer_.add(Op::InstanceOf, Kind::Int, {object, graph_.metadata(*type)})));
  }

  bool is_safe_before_loop(const Node& node) {
    switch (node.op) {
      case Op::Div:
      case Op::Rem: return is_real(node.kind) || !reducer_.facts(node.input(1)).contains(0);
      case Op::ClassOf:
      // Every object is long enough to have a length read from it.
      case Op::ArrayLength: return reducer_.facts(node.input(0)).is_non_null();
      case Op::Load: return is_unchanged(node) && is_safe_load(node);
      default: return node.effect() == Effect::Pure;
    }
  }

  bool is_unchanged(const Node& load) const {
    if (load.is_ordered || load.aliasing == Aliasing::Raw || load.aliasing == Aliasing::Private) return false;
    return load.aliasing == Aliasing::Final || (bit_of(load) & loop_.writes) == 0;
  }

  bool is_safe_load(const Node& load) {
    Node* base = load.input(0);
    if (base->kind != Kind::Ref) return base->op == Op::Context;
    if (!reducer_.facts(base).is_non_null()) return false;
    if (load.field != nullptr) return load.field->is_static() || ensure_instance(base, load.field->holder);
    const Class* known = reducer_.facts(base).type;
    if (known == nullptr || known->component == nullptr || kind_of(known->component->basic_type) != load.kind ||
        size_of(known->component->basic_type) != size_of(load.type)) {
      const Class& element = load.type == BasicType::Object ? object_class.loaded() : primitive_class(load.type);
      if (!ensure_instance(base, element.array_class)) return false;
    }
    return reducer_.compare(Op::Below, load.index(), reducer_.add(Op::ArrayLength, Kind::Int, {base})).is_always(true);
  }

  Reducer& reducer_;
  Graph& graph_;
  Loop& loop_;
  bool may_guard_ = false;
};

}  // namespace

bool may_guard_before(const Loop& loop) {
  const State& entry = *loop.preheader().end->state;
  return !has_trapped(*entry.method, entry.bci, TrapReason::Hoisted);
}

bool guard_before(Reducer& reducer, const Loop& loop, Test passes) {
  if (passes.condition->is_constant()) return passes.is_always(true);
  Node* guard = reducer.graph().make_node(Op::Guard, Kind::Void, {passes.condition});
  guard->is_negated = passes.is_negated;
  guard->reason = TrapReason::Hoisted;
  guard->state = loop.preheader().end->state;
  guard->snapshots = loop.preheader().end->snapshots;
  reducer.add(guard);
  return true;
}

void hoist_invariants(Reducer& reducer, Loop& loop) {
  reducer.resume(loop.preheader());
  Hoisting hoisting(reducer, loop);
  for (Block* block : loop.blocks) {
    if (block->loop == &loop && !is_cold(*block)) hoisting.run(*block);
  }
}

}  // namespace heddle::runtime::jit
