#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {

void remove_dead_code(Graph& graph) {
  std::vector<uint8_t> is_live(graph.node_count());
  std::vector<const Node*> work;
  const auto mark = [&](const Node* node) {
    if (std::exchange(is_live[node->id], 1) == 0) work.push_back(node);
  };
  for (const Block* block : graph.blocks) {
    graph.poll();
    for (const Node* node : block->nodes) {
      if (node->effect() == Effect::Acts || node->is_ordered) mark(node);
    }
    mark(block->end);
    while (!work.empty()) {
      const Node& node = *work.back();
      work.pop_back();
      for (const Node* input : node.inputs) mark(input);
      for_each_state_value(node, mark);
    }
  }
  const auto is_dead = [&](const Node* node) { return is_live[node->id] == 0; };
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, is_dead);
    std::erase_if(block->nodes, is_dead);
  }
}

}  // namespace heddle::runtime::jit
