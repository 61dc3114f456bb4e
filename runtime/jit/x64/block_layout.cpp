#include "runtime/jit/x64/block_layout.hpp"

#include <algorithm>

#include "runtime/jit/ir/loops.hpp"

namespace heddle::runtime::jit::x64 {

std::vector<const Block*> lay_out_blocks(const Graph& graph) {
  std::vector<const Block*> layout;
  std::vector<uint8_t> is_placed(graph.block_count());
  // A meeting place waits for any way in that is about as likely as this one.
  const auto may_follow = [&](const Block& next, const Block& block) {
    return is_placed[next.id] == 0 && std::ranges::none_of(next.predecessors, [&](const Block* other) {
             return is_placed[other->id] == 0 && other->order < next.order && other->frequency > block.frequency / 4;
           });
  };
  for (const bool takes_cold : {false, true}) {
    for (const Block* block : graph.blocks) {
      while (block != nullptr && is_placed[block->id] == 0 && (takes_cold || layout.empty() || !is_cold(*block))) {
        layout.push_back(block);
        is_placed[block->id] = 1;
        const Block* best = nullptr;
        for (const Block* next : block->successors) {
          if (may_follow(*next, *block) && (best == nullptr || next->frequency > best->frequency)) best = next;
        }
        block = best;
      }
    }
  }
  return layout;
}

}  // namespace heddle::runtime::jit::x64
