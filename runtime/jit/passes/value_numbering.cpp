#include <algorithm>

#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

void keep_only(Block& block, const Block* kept) {
  for (size_t i = block.successors.size(); i-- > 0;) {
    if (block.successors[i] != kept) remove_edge(block, *block.successors[i]);
  }
  if (kept == nullptr) return;
  block.end->op = Op::Goto;
  block.end->inputs = {};
}

void simplify_end(Reducer& reducer, Block& block) {
  Node& end = *block.end;
  if (end.op == Op::Branch) {
    const Test test = reducer.test(end.input(0));
    if (test.condition->is_constant()) return keep_only(block, block.successors[test.is_always(true) ? 0 : 1]);
    end.inputs[0] = test.condition;
    if (test.is_negated) std::swap(block.successors[0], block.successors[1]);
  } else if (end.op == Op::Switch && end.input(0)->is_constant()) {
    const auto index = static_cast<uint32_t>(end.input(0)->constant);
    keep_only(block, block.successors[index < end.cases().size() ? end.cases()[index] : 0]);
  }
}

void number_block(Reducer& reducer, Block& block, std::vector<Node*>& nodes) {
  if (!block.is_loop_header) {
    std::erase_if(block.phis, [](Node* phi) {
      const bool is_one = std::ranges::all_of(phi->inputs, [&](Node* input) { return input == phi->input(0); });
      if (is_one) phi->replacement = phi->input(0);
      return is_one;
    });
  }
  nodes.assign(block.nodes.begin(), block.nodes.end());
  block.nodes.clear();
  reducer.enter(block, block.is_loop_header ? block.loop->writes : kWritesAll);
  for (Node* node : nodes) {
    Node* result = reducer.add(node);
    if (result != node) node->replacement = result;
    if (reducer.block() == nullptr) return keep_only(block, nullptr);
  }
  simplify_end(reducer, block);
}

}  // namespace

void number_values(Reducer& reducer) {
  Graph& graph = reducer.graph();
  find_loops(graph);
  std::vector<Node*> nodes;
  const Block* entry = graph.blocks.front();
  std::erase_if(graph.blocks, [&](Block* block) {
    const bool is_reached =
        block == entry || (!block->predecessors.empty() && block->predecessors[0]->order < block->order);
    is_reached ? number_block(reducer, *block, nodes) : keep_only(*block, nullptr);
    return !is_reached;
  });
  remove_redundant_phis(graph);
}

}  // namespace heddle::runtime::jit
