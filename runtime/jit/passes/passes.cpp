#include "runtime/jit/passes/passes.hpp"

#include <algorithm>

namespace heddle::runtime::jit {
namespace {

constexpr int kEscapeRounds = 4;

bool allocates(const Block* block) {
  return std::ranges::any_of(block->nodes, [](const Node* node) { return node->is_allocation(); });
}

bool ends_round(const Block* block) { return std::ranges::count(block->nodes, Op::RoundEnd, &Node::op) != 0; }

}  // namespace

void optimise(Graph& graph) {
  remove_redundant_phis(graph);
  const int escape_rounds = graph.shows_objects ? 0 : kEscapeRounds;
  for (int round = 0; round < escape_rounds && std::ranges::any_of(graph.blocks, allocates); round++) {
    remove_dead_code(graph);
    // Taking a lock is a step.
    if (!graph.is_seeded) remove_local_locks(graph);
    if (!replace_local_objects(graph)) break;
    remove_redundant_phis(graph);
    Reducer reducer(graph);
    number_values(reducer);
  }
  convert_branches_to_selects(graph);
  if (std::ranges::any_of(graph.blocks, &Block::is_loop_header)) {
    Reducer reducer(graph);
    number_values(reducer);
    const std::vector<Loop*> loops = find_loops(graph);
    for (Loop* loop : loops) {
      hoist_invariants(reducer, *loop);
      hoist_range_checks(reducer, *loop);
    }
    if (std::ranges::any_of(graph.blocks, ends_round)) {
      remove_dead_code(graph);
      for (Loop* loop : loops) vectorise(graph, *loop);
    }
  }
  if (!graph.is_seeded) merge_adjacent_locks(graph);
  remove_needless_fences(graph);
  simplify_fresh_stores(graph);
  remove_needless_polls(graph);
  remove_dead_code(graph);
}

}  // namespace heddle::runtime::jit
