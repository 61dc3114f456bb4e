#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

bool replace_if_redundant(Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs) {
    if (input == phi || input == only) continue;
    if (only != nullptr) return false;
    only = input;
  }
  phi->replacement = only;
  return true;
}

}  // namespace

void remove_redundant_phis(Graph& graph) {
  for (size_t removed = 1; std::exchange(removed, 0) != 0;) {
    graph.poll();
    for (Block* block : graph.blocks) removed += std::erase_if(block->phis, replace_if_redundant);
  }
}

}  // namespace heddle::runtime::jit
