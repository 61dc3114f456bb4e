#include "runtime/jit/wasm/block_order.hpp"

#include <algorithm>

#include "runtime/jit/ir/loops.hpp"

namespace heddle::runtime::jit::wasm {
namespace {

class Placement {
 public:
  explicit Placement(Graph& graph) : positions_(graph.block_count()) {
    find_loops(graph);
    place(graph.blocks, nullptr);
    placed.push_back({nullptr});
    close_scopes_before_last();
  }

  std::vector<PlacedBlock> placed;

 private:
  /// From one position up to another.
  struct Range {
    size_t start;
    size_t end;
  };

  void place(std::span<Block* const> blocks, const Loop* loop) {
    for (const Block* block : blocks) {
      if (block->loop == loop && !is_side_exit(*block)) {
        append(*block);
      } else if (block->is_loop_header && block->loop->outer == loop) {
        place(block->loop->blocks, block->loop);
        finished_loops_.push_back(block);
      }
    }
  }

  void append(const Block& block) {
    const size_t position = positions_[block.id] = placed.size();
    placed.push_back({&block});
    close_scopes_before_last();
    size_t earliest = position;
    for (const Block* from :
         std::span(block.predecessors).first(block.is_loop_header ? 1 : block.predecessors.size())) {
      const bool falls_through = positions_[from->id] + 1 == position && from->end->op != Op::Switch;
      if (!falls_through) earliest = std::min(earliest, positions_[from->id]);
    }
    if (earliest < position) add_scope({&block, false}, earliest);
  }

  void close_scopes_before_last() {
    for (const Block* header : std::exchange(finished_loops_, {})) add_scope({header, true}, positions_[header->id]);
  }

  /// The scope ends ahead of the last block. It grows to hold any earlier one that it would cut.
  void add_scope(Scope scope, size_t start) {
    for (; !outermost_.empty() && outermost_.back().end > start; outermost_.pop_back()) {
      start = std::min(start, outermost_.back().start);
    }
    outermost_.push_back({start, placed.size() - 1});
    placed[start].opened.push_back(scope);
    placed.back().closed++;
  }

  std::vector<size_t> positions_;
  std::vector<const Block*> finished_loops_;
  std::vector<Range> outermost_;
};

}  // namespace

bool is_side_exit(const Block& block) {
  return block.successors.empty() && block.predecessors.size() == 1 && block.predecessors[0]->end->op != Op::Goto &&
         block.predecessors[0]->end->op != Op::Switch && block.end->op != Op::Return;
}

std::vector<PlacedBlock> place_blocks(Graph& graph) { return Placement(graph).placed; }

}  // namespace heddle::runtime::jit::wasm
