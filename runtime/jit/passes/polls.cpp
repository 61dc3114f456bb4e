#include <algorithm>

#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {

void remove_needless_polls(Graph& graph) {
  bool calls = false;
  for (Block* block : graph.blocks) {
    calls |= std::ranges::any_of(block->nodes, [](const Node* node) { return node->op == Op::Call; });
    std::erase_if(block->nodes, [](const Node* node) { return node->op == Op::RoundEnd; });
    if (block->end->op == Op::Goto) block->end->state = nullptr;
  }
  // Such code soon returns or reaches the poll of a loop, and its frame fits in the stack's reserve.
  if (!calls && !graph.is_seeded)
    std::erase_if(graph.blocks[0]->nodes, [](const Node* node) { return node->op == Op::Poll && node->constant == 1; });
}

}  // namespace heddle::runtime::jit
