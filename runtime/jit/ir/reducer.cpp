#include "runtime/jit/ir/reducer.hpp"

#include <algorithm>

#include "runtime/jit/ir/folding.hpp"
#include "runtime/jit/ir/inference.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr size_t kValueBuckets = 1024;

Block* common_dominator(Block* a, Block* b) {
  while (a != b) {
    if (a->dominator_depth < b->dominator_depth) std::swap(a, b);
    a = a->dominator;
  }
  return a;
}

bool same_value(const Node& a, const Node& b) {
  return a.op == b.op && a.kind == b.kind && a.type == b.type && a.constant == b.constant &&
         std::equal(a.inputs.begin(), a.inputs.end(), b.inputs.begin(), b.inputs.end(),
                    [](Node* x, Node* y) { return x == y; });
}

}  // namespace

Reducer::Reducer(Graph& graph) : graph_(graph), values_(kValueBuckets) {}

Reducer::~Reducer() { move_path_to(nullptr); }

void Reducer::move_path_to(Block* block) {
  Block* fork = block;
  while (fork != nullptr && !fork->is_on_path) fork = fork->dominator;
  for (; path_end_ != fork; path_end_ = path_end_->dominator) path_end_->is_on_path = false;
  for (Block* below = block; below != fork; below = below->dominator) below->is_on_path = true;
  path_end_ = block;
}

void Reducer::resume(Block& block) {
  move_path_to(&block);
  block_ = &block;
}

void Reducer::enter(Block& block, WriteSet loop_writes) {
  graph_.poll();
  const auto forward = std::span(block.predecessors).first(block.is_loop_header ? 1 : block.predecessors.size());
  if (memory_.size() < graph_.block_count()) memory_.resize(2 * size_t{graph_.block_count()});
  KnownMemory& memory = *(memory_[block.id] = graph_.make<KnownMemory>(graph_.arena()));
  block.dominator = nullptr;
  for (Block* predecessor : forward) {
    if (block.dominator == nullptr) {
      block.dominator = predecessor;
      memory = *memory_[predecessor->id];
    } else {
      block.dominator = common_dominator(block.dominator, predecessor);
      memory.intersect(*memory_[predecessor->id]);
    }
  }
  block.dominator_depth = block.dominator != nullptr ? block.dominator->dominator_depth + 1 : 0;
  for (Node* phi : block.phis) phi->refinements = nullptr;
  if (block.is_loop_header) {
    memory.forget(loop_writes);
  } else if (!block.phis.empty()) {
    merge_phi_facts(block, forward);
  }
  resume(block);
  if (forward.size() == 1 && forward[0]->end->op == Op::Branch) {
    assume(forward[0]->end->input(0), forward[0]->successors[0] == &block);
  }
}

void Reducer::merge_phi_facts(Block& block, std::span<Block* const> predecessors) {
  for (size_t i = 0; i < predecessors.size(); i++) {
    move_path_to(predecessors[i]);
    for (Node* phi : block.phis) phi->facts = i == 0 ? facts(phi->input(0)) : either(phi->facts, facts(phi->input(i)));
  }
}

const Facts& Reducer::facts(const Node* node) const {
  for (const Refinement* refinement = node->refinements; refinement != nullptr; refinement = refinement->older) {
    if (refinement->block->is_on_path) return refinement->facts;
  }
  return node->facts;
}

void Reducer::refine(Node* node, const Facts& more) {
  if (block_ == nullptr || node->is_constant()) return;
  const Facts& known = facts(node);
  if (const Facts all = both(known, more); all != known) {
    node->refinements = graph_.make<Refinement>(block_, all, node->refinements);
  }
}

bool Reducer::knows(Op relation, Node* a, Node* b, bool truth) const {
  std::array<Input, 2> inputs{a, b};
  Node probe;
  probe.op = relation;
  probe.kind = Kind::Int;
  probe.inputs = inputs;
  const Node* condition = find_equal(probe);
  return condition != nullptr && !facts(condition).contains(truth ? 0 : 1);
}

void Reducer::assume_equal(Node* a, Node* b, bool truth) {
  const Facts left = facts(a);
  const Facts right = facts(b);
  if (truth) {
    refine(a, right);
    refine(b, left);
    if (a->op == Op::ClassOf && b->is_constant()) refine(a->input(0), Facts::exactly(b->metadata<Class>()));
  } else if (right.is_single() && !left.is_single()) {
    refine(a, {left.min + (left.min == right.min ? 1 : 0), left.max - (left.max == right.min ? 1 : 0)});
  }
}

void Reducer::assume(Node* condition, bool truth) {
  refine(condition, {truth ? 1 : 0, truth ? 1 : 0});
  if (!is_condition(condition->op) || is_real(condition->input(0)->kind)) return;
  Node* a = condition->input(0);
  Node* b = condition->input(1);
  const Facts left = facts(a);
  const Facts right = facts(b);
  if (condition->op == Op::Equal) {
    assume_equal(a, b, truth);
  } else if (condition->op == Op::InstanceOf) {
    if (truth != (condition->constant != 0)) refine(a, {1, UINT32_MAX});
    if (truth && b->is_constant()) refine(a, Facts::instance_or_null(b->metadata<Class>()));
  } else if (!truth) {
    if (condition->op == Op::Below) return;
    refine(a, {right.min, INT64_MAX});
    refine(b, {INT64_MIN, left.max});
  } else if (left.min < right.max && (condition->op == Op::Less || right.min >= 0)) {
    const int64_t least = condition->op == Op::Less ? left.min : std::max<int64_t>(left.min, 0);
    refine(a, {least, right.max - 1});
    refine(b, {least + 1, INT64_MAX});
  }
}

size_t Reducer::bucket_of(const Node& node) const {
  uint64_t hash = static_cast<uint64_t>(node.op) + (static_cast<uint64_t>(node.constant) << 8);
  for (const Node* input : node.inputs) hash = (hash ^ input->id) * 0x9e3779b97f4a7c15;
  return (hash >> 32) % kValueBuckets;
}

Node* Reducer::find_equal(const Node& node) const {
  for (Node* known = values_[bucket_of(node)]; known != nullptr; known = known->next_with_hash) {
    if (known->block != nullptr && known->block->is_on_path && same_value(*known, node)) return known;
  }
  return nullptr;
}

void Reducer::enter_value(Node* node) { node->next_with_hash = std::exchange(values_[bucket_of(*node)], node); }

Node* Reducer::append(Node* node) {
  node->block = block_;
  block_->nodes.push_back(node);
  if (node->effect() > Effect::Peeks) memory_[block_->id]->apply(*node);
  return node;
}

Node* Reducer::add(Node* node) {
  if (block_ == nullptr) return node;
  node->refinements = nullptr;
  if (node->op == Op::Guard) return add_guard(node);
  for (Input& input : node->inputs) {
    const Facts& known = facts(input);
    if (known.is_single() && !input->is_constant()) input = graph_.constant(input->kind, known.min);
  }
  if (node->op == Op::Load || node->op == Op::Store) return add_access(node);
  if (node->effect() > Effect::Peeks) return append(node);
  if (Node* simpler = fold(*this, *node)) return simpler;
  node->facts = infer_facts(*this, *node);
  if (node->facts.is_single()) return graph_.constant(node->kind, node->facts.min);
  if (const Input known = find_equal(*node); known.exists()) {
    const Facts& value = facts(known);
    return value.is_single() ? graph_.constant(node->kind, value.min) : static_cast<Node*>(known);
  }
  enter_value(node);
  return append(node);
}

Node* Reducer::add_guard(Node* guard) {
  Test passes = test(guard->input(0));
  passes.is_negated ^= guard->is_negated;
  if (passes.is_always(true)) return nullptr;
  if (passes.is_always(false)) {
    guard->op = Op::Trap;
    guard->inputs = {};
    end(guard);
    return nullptr;
  }
  guard->inputs[0] = passes.condition;
  guard->is_negated = passes.is_negated;
  append(guard);
  assume(passes.condition, !passes.is_negated);
  return guard;
}

Node* Reducer::add_access(Node* access) {
  if (access->aliasing != Aliasing::Final) {
    Node* known = memory_[block_->id]->find(*access);
    if (known == nullptr || access->op == Op::Store) return append(access);
    refine(known, access->facts);
    return known;
  }
  if (access->op == Op::Store) {
    note_final(access->input(0), *access->field, access->value());
    return append(access);
  }
  if (Node* simpler = fold(*this, *access)) return simpler;
  if (Node* known = find_equal(*access)) return Input(known);
  enter_value(access);
  return append(access);
}

void Reducer::note_final(Node* object, const Field& field, Node* value) {
  if (block_ == nullptr) return;
  Node* load = graph_.make_node(Op::Load, kind_of(field.type()), {object}, field.offset);
  load->type = field.type();
  // A constructor may write a field that it has read or written before, and not on every path.
  while (Node* stale = find_equal(*load)) {
    Node** link = &values_[bucket_of(*load)];
    while (*link != stale) link = &(*link)->next_with_hash;
    *link = stale->next_with_hash;
  }
  load->block = block_;
  load->replacement = value;
  enter_value(load);
}

Node* Reducer::narrow(BasicType type, Node* value) {
  if (type == BasicType::Boolean) return binary(Op::And, value, graph_.integer(1));
  if (size_of(type) >= sizeof(int32_t)) return value;
  Node* node = graph_.make_node(Op::Narrow, Kind::Int, {value});
  node->type = type;
  return add(node);
}

Node* Reducer::select(Test test, Node* if_true, Node* if_false) {
  if (test.is_negated) std::swap(if_true, if_false);
  return add(Op::Select, if_true->kind, {test.condition, if_true, if_false});
}

Test Reducer::test(Node* value) {
  const Facts& known = facts(value);
  if (known.is_single() || !known.contains(0)) return {graph_.integer(known.contains(0) ? 0 : 1)};
  if (value->op == Op::Xor && value->input(1)->is(1) && is_condition(value->input(0)->op))
    return !test(value->input(0));
  if (is_condition(value->op)) return {value};
  return !compare(Op::Equal, value, graph_.constant(value->kind, 0));
}

void Reducer::end(Node* node, std::span<Block* const> successors) {
  if (block_ == nullptr) return;
  node->block = block_;
  block_->end = node;
  for (Block* successor : successors) {
    block_->successors.push_back(successor);
    successor->predecessors.push_back(block_);
  }
  leave();
}

void Reducer::jump(Block& target, const State* state) {
  Node* node = graph_.make_node(Op::Goto, Kind::Void);
  node->state = state;
  end(node, std::array{&target});
}

}  // namespace heddle::runtime::jit
