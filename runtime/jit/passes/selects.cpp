#include <algorithm>

#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

/// A branch that goes one way more often than this is taken to be predictable.
constexpr float kMostBias = 0.85F;
constexpr size_t kMostNodes = 2;
constexpr size_t kMostPhis = 3;

bool is_cheap(const Node* node) {
  return node->effect() == Effect::Pure && !is_real(node->kind) && node->op != Op::InstanceOf &&
         node->op != Op::MirrorOf;
}

bool is_short_arm(const Block& arm, const Block& fork) {
  return arm.predecessors.size() == 1 && arm.predecessors[0] == &fork && arm.end->op == Op::Goto &&
         arm.nodes.size() <= kMostNodes && std::ranges::all_of(arm.nodes, is_cheap) &&
         arm.frequency <= kMostBias * fork.frequency;
}

/// The second arm's work goes into the first, which then always runs. Returns the second, or null.
Block* convert(Graph& graph, Block& meeting) {
  if (meeting.predecessors.size() != 2 || meeting.is_loop_header || meeting.phis.size() > kMostPhis) return nullptr;
  Block& first = *meeting.predecessors[0];
  Block& second = *meeting.predecessors[1];
  if (first.predecessors.empty()) return nullptr;
  Block& fork = *first.predecessors[0];
  if (fork.end->op != Op::Branch || !is_short_arm(first, fork) || !is_short_arm(second, fork) ||
      std::ranges::any_of(meeting.phis, [](const Node* phi) { return is_real(phi->kind); })) {
    return nullptr;
  }
  first.nodes.insert(first.nodes.end(), second.nodes.begin(), second.nodes.end());
  // What the branch proved holds no more.
  for (Node* node : first.nodes) node->facts = Facts::any(node->kind);
  const size_t if_true = fork.successors[0] == &first ? 0 : 1;
  for (Node* phi : meeting.phis) {
    phi->replacement =
        graph.make_node(Op::Select, phi->kind, {fork.end->input(0), phi->input(if_true), phi->input(1 - if_true)});
    phi->replacement->facts = phi->facts;
    first.nodes.push_back(phi->replacement);
  }
  for (Node* node : first.nodes) node->block = &first;
  meeting.phis.clear();
  remove_edge(second, meeting);
  remove_edge(fork, second);
  fork.end->op = Op::Goto;
  fork.end->inputs = {};
  first.frequency = fork.frequency;
  return &second;
}

}  // namespace

void convert_branches_to_selects(Graph& graph) {
  std::vector<uint8_t> is_removed(graph.block_count());
  for (Block* block : graph.blocks) {
    if (const Block* removed = convert(graph, *block)) is_removed[removed->id] = 1;
  }
  std::erase_if(graph.blocks, [&](const Block* block) { return is_removed[block->id] != 0; });
}

}  // namespace heddle::runtime::jit
