#include "runtime/jit/ir/loops.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr float kColdShare = 0.03F;

/// Walks back from the latch. Inner loops are known already, and the walk steps over them.
void claim_blocks(Loop& loop) {
  loop.header->loop = &loop;
  std::vector<Block*> work{&loop.latch()};
  while (!work.empty()) {
    Block* block = work.back();
    work.pop_back();
    Loop* inner = block->loop;
    while (inner != nullptr && inner->outer != nullptr) inner = inner->outer;
    if (inner == nullptr) {
      block->loop = &loop;
      work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
    } else if (inner != &loop) {
      inner->outer = &loop;
      work.push_back(&inner->preheader());
    }
  }
}

}  // namespace

std::vector<Loop*> find_loops(Graph& graph) {
  std::vector<Loop*> loops;
  for (Block* block : graph.blocks) block->loop = nullptr;
  for (auto next = graph.blocks.rbegin(); next != graph.blocks.rend(); ++next) {
    if ((*next)->is_loop_header)
      claim_blocks(*loops.emplace_back(graph.make<Loop>(*next, List<Block*>(graph.arena()))));
  }
  for (Block* block : graph.blocks) {
    if (block->loop == nullptr) continue;
    WriteSet writes = 0;
    for (const Node* node : block->nodes) writes |= writes_of(*node);
    for (Loop* loop = block->loop; loop != nullptr; loop = loop->outer) {
      loop->blocks.push_back(block);
      loop->writes |= writes;
    }
  }
  return loops;
}

bool is_cold(const Block& block) {
  if (block.end->op == Op::Trap) return true;
  return block.frequency < kColdShare * (block.loop != nullptr ? block.loop->header->frequency : 1);
}

}  // namespace heddle::runtime::jit
