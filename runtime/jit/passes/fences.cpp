// The fence after a volatile store keeps later loads from passing it. No thread can tell that they did unless it can
// read the field, and since stores stay in order, one that later finds the object finds the value too. Nor is a
// fence needed if another comes before the next volatile load.

#include <algorithm>

#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

/// The objects made here that nothing has let out yet.
using Unpublished = std::vector<const Node*>;

/// Bounds the cost of a method that makes very many.
constexpr size_t kMostUnpublished = 16;

bool is_volatile_store(const Node& node) { return node.op == Op::Store && node.is_ordered; }

void publish_inputs(const Node& user, Unpublished& objects) {
  if (objects.empty() || is_condition(user.op) || user.op == Op::ClassOf || user.op == Op::KeepAlive) return;
  const bool is_access = user.op == Op::Load || user.op == Op::Store;
  for (const Node* input : user.inputs.subspan(is_access ? 1 : 0)) std::erase(objects, input);
}

Unpublished at_start_of(const Block& block, const std::vector<Unpublished>& at_end) {
  if (block.is_loop_header || block.predecessors.empty()) return {};
  Unpublished objects = at_end[block.predecessors[0]->id];
  for (const Block* predecessor : block.predecessors) {
    std::erase_if(objects,
                  [&](const Node* object) { return std::ranges::count(at_end[predecessor->id], object) == 0; });
  }
  for (const Node* phi : block.phis) publish_inputs(*phi, objects);
  return objects;
}

/// A failing guard leaves through the VM, which fences.
void merge_fences(Block& block) {
  Node* pending = nullptr;
  const Node* previous = nullptr;
  for (Node* node : block.nodes) {
    const bool is_fence = node->op == Op::Fence && node->constant == 1;
    const bool is_locked = node->op >= Op::Exchange && node->op <= Op::CompareAndExchange;
    if (pending != nullptr && (is_fence || is_locked)) pending->constant = 0;
    if (is_fence && previous != nullptr && is_volatile_store(*previous)) {
      pending = node;
    } else if (node->op != Op::Store && node->op != Op::Guard && (node->effect() == Effect::Acts || node->is_ordered)) {
      pending = nullptr;
    }
    previous = node;
  }
}

}  // namespace

void remove_needless_fences(Graph& graph) {
  std::vector<Unpublished> at_end(graph.block_count());
  for (Block* block : graph.blocks) {
    Unpublished objects = at_start_of(*block, at_end);
    bool follows_private_store = false;
    for (Node* node : block->nodes) {
      if (node->op == Op::Fence && follows_private_store) node->constant = 0;
      publish_inputs(*node, objects);
      follows_private_store = is_volatile_store(*node) && std::ranges::count(objects, node->input(0)) != 0;
      if (node->op != Op::New) continue;
      if (objects.size() == kMostUnpublished) objects.erase(objects.begin());
      objects.push_back(node);
    }
    publish_inputs(*block->end, objects);
    at_end[block->id] = std::move(objects);
    merge_fences(*block);
  }
}

}  // namespace heddle::runtime::jit
