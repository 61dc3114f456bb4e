#include <algorithm>

#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/jit/passes/early_guards.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

class Hoisting {
 public:
  /// `earlier_writes` is what a round may have written before it comes to the block, and is brought up to its end.
  Hoisting(Reducer& reducer, Loop& loop, Block& block, WriteSet& earlier_writes)
      : reducer_(reducer),
        graph_(reducer.graph()),
        loop_(loop),
        block_(block),
        guards_(reducer, loop, block),
        earlier_writes_(earlier_writes) {}

  void run() {
    const bool is_worthwhile = block_.loop == &loop_ && !is_cold(block_);
    std::erase_if(block_.nodes, [&](Node* node) {
      earlier_writes_ |= writes_of(*node);
      return is_worthwhile &&
             std::ranges::all_of(node->inputs, [&](Node* input) { return loop_.is_invariant(input); }) &&
             (hoist(*node) || carry(*node));
    });
  }

 private:
  /// The old node stays in the reducer's table, so a copy moves.
  Node* copy_to_preheader(const Node& node) {
    Node* copy = graph_.make_node(node.op, node.kind);
    const uint32_t id = copy->id;
    *copy = node;
    copy->id = id;
    // Less may be known of the array here than where the load stood. The reducer infers other nodes' facts anew.
    if (node.op == Op::Load && node.aliasing == Aliasing::Element) {
      copy->facts = element_facts(reducer_.facts(node.input(0)), node.type);
    }
    return reducer_.add(copy);
  }

  /// For a load of what the round before has left.
  bool carry(Node& load) {
    if (load.op != Op::Load || (bit_of(load) & earlier_writes_) != 0) return false;
    Node* left = reducer_.memory_after(loop_.latch()).find(load);
    if (left == nullptr || !is_safe_load(load)) return false;
    Node* phi = graph_.make_phi(*loop_.header, load.kind, 2);
    phi->inputs[0] = copy_to_preheader(load);
    phi->inputs[1] = left;
    phi->facts = either(phi->input(0)->facts, left->facts);
    load.replacement = phi;
    return true;
  }

  bool hoist(Node& node) {
    if (node.op == Op::Guard) {
      const Test passes = reducer_.test(node.input(0));
      return guards_.ensure(node.is_negated ? !passes : passes);
    }
    if (!is_safe_before_loop(node)) return false;
    node.replacement = copy_to_preheader(node);
    return true;
  }

  bool ensure_instance(Node* object, const Class* type) {
    return type != nullptr &&
           guards_.ensure(reducer_.test(reducer_.add(Op::InstanceOf, Kind::Int, {object, graph_.metadata(*type)})));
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
  Block& block_;
  const EarlyGuards guards_;
  WriteSet& earlier_writes_;
};

}  // namespace

void hoist_invariants(Reducer& reducer, Loop& loop) {
  reducer.resume(loop.preheader());
  WriteSet earlier_writes = 0;
  for (Block* block : loop.blocks) {
    reducer.graph().poll();
    if (block->loop != &loop) earlier_writes |= block->loop->writes;
    Hoisting(reducer, loop, *block, earlier_writes).run();
  }
}

}  // namespace heddle::runtime::jit
