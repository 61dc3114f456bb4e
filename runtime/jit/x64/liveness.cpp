#include "runtime/jit/x64/liveness.hpp"

#include <algorithm>

#include "runtime/jit/x64/lowering.hpp"

namespace heddle::runtime::jit::x64 {

Liveness::Liveness(Graph& graph, std::span<Loop* const> loops) : spans(graph.block_count()), graph_(graph) {
  number_values();
  seen_in_.resize(values.size());
  for (const Block* block : graph.blocks) spans[block->id].live_in = ValueSet(graph, values.size());
  for (auto block = graph.blocks.rbegin(); block != graph.blocks.rend(); ++block) scan(**block);
  // What a loop needs on entry it needs all the way round.
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
    graph.poll();
    for (const Block* block : (*loop)->blocks) {
      spans[block->id].live_in.add_all(spans[(*loop)->header->id].live_in);
      spans[block->id].live_out.add_all(spans[(*loop)->header->id].live_in);
    }
  }
  for (const Loop* loop : loops) {
    const uint32_t end = spans[loop->latch().id].last;
    spans[loop->header->id].live_in.for_each(
        [&](uint32_t value) { values[value].last = std::max(values[value].last, end); });
  }
}

void Liveness::number_values() {
  uint32_t position = 0;
  const auto number = [&](Node* node) {
    if (node->kind == Kind::Void) return;
    node->id = values.size();
    values.push_back({node, position, position});
  };
  for (Block* block : graph_.blocks) {
    spans[block->id].first = ++position;
    for (Node* phi : block->phis) number(phi);
    for (Node* node : block->nodes) {
      position++;
      number(node);
    }
    spans[block->id].last = ++position;
  }
}

void Liveness::note_input(uint32_t value, uint32_t position) {
  values[value].uses = graph_.make<Value::Use>(position, values[value].uses);
}

void Liveness::scan(Block& block) {
  graph_.poll();
  Span& span = spans[block.id];
  const bool is_hot = !is_cold(block);
  span.live_out = ValueSet(graph_, values.size());
  for (const Block* successor : block.successors) {
    span.live_out.add_all(spans[successor->id].live_in);
    const size_t edge = std::ranges::find(successor->predecessors, &block) - successor->predecessors.begin();
    for (const Node* phi : successor->phis) {
      // The phi's slot is written here.
      Value& merged = values[phi->id];
      merged.first = std::min(merged.first, span.last);
      merged.last = std::max(merged.last, span.last);
      if (!needs_place(phi->input(edge))) continue;
      const uint32_t input = phi->input(edge)->id;
      span.live_out.add(input);
      values[input].phi = phi;
      values[input].last = std::max(values[input].last, span.last);
      if (is_hot) note_input(input, span.last);
    }
  }

  ValueSet& live = span.live_in;
  live.assign(span.live_out);
  last_uses_.clear();
  uint32_t position = span.last;
  const auto use = [&](const Node* value, bool is_late) {
    if (!needs_place(value) || std::exchange(seen_in_[value->id], block.id + 1) == block.id + 1) return;
    live.add(value->id);
    values[value->id].last = std::max(values[value->id].last, position);
    last_uses_.push_back({position, value->id, is_late});
  };
  const auto scan_node = [&](const Node& node) {
    if (node.kind != Kind::Void) {
      // A value that nothing here uses has its last use where it is made.
      use(&node, true);
      live.remove(node.id);
    }
    for_each_state_value(node, [&](const Node* value) { use(value, true); });
    for (size_t i = 0; i < node.inputs.size(); i++) {
      const Node* input = node.input(i);
      use(input, false);
      if (!needs_place(input) || !is_hot || node.op == Op::KeepAlive) continue;
      note_input(input->id, position);
      if ((destroyed_by(node) & kGeneralRegisters) != 0) values[input->id].wanted_in = argument_register(node, i);
    }
    position--;
  };
  scan_node(*block.end);
  for (auto node = block.nodes.rbegin(); node != block.nodes.rend(); ++node) scan_node(**node);
  for (const Node* phi : block.phis) {
    use(phi, true);
    live.remove(phi->id);
  }
  span.last_uses = graph_.copy(std::span(last_uses_));
}

uint32_t Liveness::first_use_in(uint32_t value, const Loop& loop) const {
  const Value::Use* use = values[value].uses;
  while (use != nullptr && use->position < spans[loop.header->id].first) use = use->next;
  return use != nullptr && use->position <= spans[loop.latch().id].last ? use->position : kNever;
}

uint32_t Liveness::distance_to_use(uint32_t value, uint32_t position, const Loop* loop) const {
  const Value::Use* use = values[value].uses;
  while (use != nullptr && use->position < position) use = use->next;
  if (loop == nullptr) return use != nullptr ? use->position - position : kNever;
  const uint32_t end = spans[loop->latch().id].last;
  if (use != nullptr && use->position <= end) return use->position - position;
  const uint32_t start = spans[loop->header->id].first;
  if (const uint32_t again = first_use_in(value, *loop); again != kNever && values[value].first < start) {
    return (end - position) + (again - start);
  }
  // Anything after the loop is further than anything in it.
  return use != nullptr ? use->position - position + (end - start) : kNever;
}

}  // namespace heddle::runtime::jit::x64
