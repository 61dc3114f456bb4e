#include "runtime/jit/ir/graph.hpp"

#include <algorithm>

#include "runtime/classes/unit.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime::jit {

std::string_view name_of(Op op) {
#define HEDDLE_NAME(name, effect) #name,
  static constexpr const char* kNames[] = {HEDDLE_JIT_OPS(HEDDLE_NAME)};
#undef HEDDLE_NAME
  return kNames[static_cast<int>(op)];
}

bool Block::dominates(const Block& other) const {
  const Block* above = &other;
  while (above->dominator_depth > dominator_depth) above = above->dominator;
  return above == this;
}

Node* Graph::make_node(Op op, Kind kind, std::span<Node* const> inputs, int64_t constant) {
  void* memory = arena_.allocate(sizeof(Node) + inputs.size() * sizeof(Input), alignof(Node));
  auto* node = new (memory) Node;
  node->op = op;
  node->kind = kind;
  node->id = node_count_++;
  node->inputs = {reinterpret_cast<Input*>(node + 1), inputs.size()};
  std::uninitialized_copy(inputs.begin(), inputs.end(), node->inputs.begin());
  node->constant = constant;
  node->facts = Facts::any(kind);
  return node;
}

Node* Graph::make_phi(Block& block, Kind kind, size_t input_count) {
  Node* phi = make_node(Op::Phi, kind);
  phi->inputs = make_array<Input>(input_count);
  phi->block = &block;
  block.phis.push_back(phi);
  return phi;
}

Block* Graph::make_block() {
  auto* block = new (arena_.allocate(sizeof(Block), alignof(Block))) Block(&arena_);
  block->id = block_count_++;
  return block;
}

Node* Graph::constant(Kind kind, int64_t bits) {
  if (kind == Kind::Int || kind == Kind::Float) bits = static_cast<int32_t>(bits);
  Node*& first = constants_[(static_cast<uint64_t>(bits) * 0x9e3779b97f4a7c15) >> 56];
  for (Node* known = first; known != nullptr; known = known->next_with_hash) {
    if (known->constant == bits && known->kind == kind) return known;
  }
  Node* node = make_node(Op::Constant, kind, {}, bits);
  if (kind == Kind::Ref && bits != 0) {
    node->facts = Facts::exactly(class_of(object_in(*node)));
  } else if (!is_real(kind)) {
    node->facts = {bits, bits};
  }
  node->next_with_hash = std::exchange(first, node);
  return node;
}

Node* Graph::object(Object* object) {
  if (object == nullptr) return null();
  const auto position = std::find(objects_.begin(), objects_.end(), Ref(object)) - objects_.begin();
  if (static_cast<size_t>(position) == objects_.size()) objects_.emplace_back(object);
  return constant(Kind::Ref, position + 1);
}

Node* Graph::metadata(const Class& type) {
  keep(type);
  return integer(type.word());
}

Node* Graph::metadata(const Method& method) {
  keep(*method.holder);
  return integer(compress(&method));
}

Node* Graph::context() { return context_ != nullptr ? context_ : context_ = make_node(Op::Context, Kind::Long); }

void Graph::keep(const Class& type) {
  if (type.owner == nullptr) return;
  Node* token = object(type.unit->token());
  if (std::find(tokens_.begin(), tokens_.end(), token) == tokens_.end()) tokens_.push_back(token);
}

void Graph::poll() {
  if (compiler_ != nullptr) threading::poll(*compiler_);
}

void remove_edge(Block& from, Block& to) {
  const auto position = std::find(to.predecessors.begin(), to.predecessors.end(), &from) - to.predecessors.begin();
  to.predecessors.erase(to.predecessors.begin() + position);
  for (Node* phi : to.phis) {
    std::copy(phi->inputs.begin() + position + 1, phi->inputs.end(), phi->inputs.begin() + position);
    phi->inputs = phi->inputs.first(phi->inputs.size() - 1);
  }
  to.is_loop_header = false;
  std::erase(from.successors, &to);
}

}  // namespace heddle::runtime::jit
