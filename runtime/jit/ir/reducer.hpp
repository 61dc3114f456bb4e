#pragma once

// The one way in which nodes enter a block. It folds each, numbers its value, and looks for it in known memory, using
// all that the dominating guards and branches have proved. The builder works through it, so that constants are known
// in time to decide on inlining, and passes send a finished graph through it again.

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/ir/known_memory.hpp"

namespace heddle::runtime::jit {

/// A condition or its opposite.
struct Test {
  Node* condition;
  bool is_negated = false;

  Test operator!() const { return {condition, !is_negated}; }
  bool is_always(bool truth) const { return condition->is(truth != is_negated ? 1 : 0); }
};

class Reducer {
 public:
  explicit Reducer(Graph& graph);
  ~Reducer();

  Graph& graph() const { return graph_; }

  /// Null once the block has ended, or a guard in it can never pass. Nodes then go nowhere.
  Block* block() const { return block_; }

  /// Starts a block whose forward predecessors have all ended, and works out its dominator and its phis' facts.
  /// `loop_writes` is what the loop may write, if it is a header.
  void enter(Block& block, WriteSet loop_writes = kWritesAll);

  /// Goes on at the end of a block that was entered before.
  void resume(Block& block);
  void leave() { block_ = nullptr; }

  /// Returns the node that stands for `node`: itself, now in the block, or another. Null if it has no effect or value.
  Node* add(Node* node);
  Node* add(Op op, Kind kind, std::initializer_list<Node*> inputs = {}, int64_t constant = 0) {
    return add(graph_.make_node(op, kind, inputs, constant));
  }
  /// The result has `a`'s kind.
  Node* binary(Op op, Node* a, Node* b) { return add(op, a->kind, {a, b}); }
  Node* narrow(BasicType type, Node* value);
  Node* select(Test test, Node* if_true, Node* if_false);

  /// The simplest test of whether `value` is not zero.
  Test test(Node* value);
  Test compare(Op relation, Node* a, Node* b) { return test(add(relation, Kind::Int, {a, b})); }

  /// Sets the block's last node, and leaves the block.
  void end(Node* node, std::span<Block* const> successors = {});
  void jump(Block& target, const State* state = nullptr);

  /// What is known here.
  const Facts& facts(const Node* node) const;
  /// Adds to what is known from here on.
  void refine(Node* node, const Facts& more);

  /// Whether a condition with these inputs exists and is known here to be `truth`.
  bool knows(Op relation, Node* a, Node* b, bool truth) const;

  const KnownMemory& memory_after(const Block& block) const { return *memory_[block.id]; }

  /// Notes that a final `field` of `object` holds `value`.
  void note_final(Node* object, const Field& field, Node* value);

 private:
  void move_path_to(Block* block);
  void merge_phi_facts(Block& block, std::span<Block* const> predecessors);
  void assume(Node* condition, bool truth);
  void assume_equal(Node* a, Node* b, bool truth);
  Node* add_guard(Node* guard);
  Node* add_access(Node* access);
  Node* append(Node* node);
  size_t bucket_of(const Node& node) const;
  Node* find_equal(const Node& node) const;
  void enter_value(Node* node);

  Graph& graph_;
  Block* block_ = nullptr;
  /// The deepest block that `is_on_path`.
  Block* path_end_ = nullptr;
  /// By block, at its end so far.
  std::vector<KnownMemory*> memory_;
  std::vector<Node*> values_;
};

}  // namespace heddle::runtime::jit
