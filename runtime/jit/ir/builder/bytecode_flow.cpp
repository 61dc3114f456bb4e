#include "runtime/jit/ir/builder/bytecode_flow.hpp"

#include <algorithm>

#include "runtime/classfile/flow/reference_maps.hpp"
#include "runtime/execution/frame_roots.hpp"
#include "runtime/interpreter/profile.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Flow;
using classfile::Instruction;
using classfile::Opcode;

constexpr int32_t kNone = BytecodeBlock::kNone;
/// For a loop of which the profile says nothing.
constexpr float kUsualTrips = 4;

/// Visits where control goes when nothing is thrown.
template <typename Visit>
void for_each_next(classfile::Bytes bytecode, const Instruction& last, Visit visit) {
  for_each_target(bytecode, last, visit);
  if (falls_through(info(last.opcode).flow)) visit(last.next_bci());
}

}  // namespace

bool decides_on_top(Opcode opcode) {
  const classfile::OpcodeInfo& facts = info(opcode);
  return facts.flow == Flow::Return || (facts.flow == Flow::Branch && facts.popped_slots == 1);
}

BytecodeFlow::BytecodeFlow(Graph& graph, Method& method, bool may_dispatch)
    : method_(method),
      may_dispatch_(may_dispatch),
      keeps_dead_references_(graph.is_seeded),
      words_(method.max_locals / 64 + 1) {
  find_blocks(graph);
  link_blocks(graph);
  order_blocks(graph);
  estimate_counts();
  find_live_locals(graph);
  if (keeps_dead_references_) add_dead_references();
}

void BytecodeFlow::find_blocks(Graph& graph) {
  const classfile::Code& code = method_.code();
  const size_t size = code.bytecode.size();
  block_at_ = graph.make_array<int32_t>(size + 1);
  const auto start_block = [&](uint32_t bci) { block_at_[bci] = 1; };
  start_block(0);
  for (const classfile::ExceptionHandler& handler : code.handlers) {
    for (const uint32_t bci : {handler.start_bci, handler.end_bci, handler.handler_bci}) start_block(bci);
  }
  size_t count = 0;
  for (uint32_t bci = 0; bci < size; bci += classfile::instruction_length(code.bytecode, bci)) count++;
  const std::span<Instruction> instructions = graph.make_array<Instruction>(count);
  for (uint32_t i = 0, bci = 0; i < count; bci = instructions[i++].next_bci()) {
    const Instruction& instruction = instructions[i] = classfile::decode(code.bytecode, bci);
    const Flow flow = info(instruction.opcode).flow;
    if ((flow == Flow::Jsr || flow == Flow::Ret) && !may_dispatch_) throw Bailout{"it has a subroutine", &method_};
    for_each_target(code.bytecode, instruction, start_block);
    if (flow != Flow::Next) start_block(instruction.next_bci());
    if (i > 0 && is_invoke(instructions[i - 1].opcode) && decides_on_top(instruction.opcode)) start_block(bci);
  }

  blocks_ = graph.make_array<BytecodeBlock>(std::count(block_at_.begin(), block_at_.end() - 1, 1));
  int32_t next = 0;
  for (size_t bci = 0; bci <= size; bci++) block_at_[bci] = block_at_[bci] != 0 && bci < size ? next++ : kNone;
  BytecodeBlock* block = nullptr;
  for (const Instruction& instruction : instructions) {
    if (block_at_[instruction.bci] != kNone) block = &blocks_[block_at_[instruction.bci]];
    block->instructions = {&instruction - block->instructions.size(), block->instructions.size() + 1};
  }
}

void BytecodeFlow::link_blocks(Graph& graph) {
  std::vector<uint32_t> return_sites;
  for (const BytecodeBlock& block : blocks_) {
    const Instruction& last = block.instructions.back();
    if (info(last.opcode).flow != Flow::Jsr) continue;
    blocks_[block_at_[last.target]].is_dispatched = true;
    if (block_at_[last.next_bci()] == kNone) continue;
    blocks_[return_sites.emplace_back(block_at_[last.next_bci()])].is_dispatched = true;
  }
  std::vector<uint32_t> found;
  for (BytecodeBlock& block : blocks_) {
    found.clear();
    for_each_next(method_.code().bytecode, block.instructions.back(), [&](uint32_t bci) {
      if (block_at_[bci] != kNone) found.push_back(block_at_[bci]);
    });
    if (block.instructions.back().opcode == Opcode::Ret) found = return_sites;
    const size_t normal = found.size();
    for (const classfile::ExceptionHandler& handler : method_.code().handlers) {
      if (handler.covers(block.bci())) found.push_back(block_at_[handler.handler_bci]);
    }
    block.successors = graph.copy(std::span(found));
    block.handlers = block.successors.subspan(normal);
  }
}

std::vector<uint32_t> BytecodeFlow::reverse_postorder() const {
  std::vector<uint32_t> order;
  std::vector<bool> seen(blocks_.size());
  std::vector<std::pair<uint32_t, uint32_t>> path{{0, 0}};
  seen[0] = true;
  while (!path.empty()) {
    auto& [block, next] = path.back();
    if (next == blocks_[block].successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const uint32_t successor = blocks_[block].successors[next++]; !seen[successor]) {
      seen[successor] = true;
      path.emplace_back(successor, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

void BytecodeFlow::order_blocks(Graph& graph) {
  if (blocks_.size() == 1 && blocks_[0].successors.empty()) return;
  std::vector<uint32_t> order = reverse_postorder();
  std::vector<int32_t> rank(blocks_.size(), kNone);
  const auto rank_by_order = [&] {
    for (size_t i = 0; i < order.size(); i++) rank[order[i]] = static_cast<int32_t>(i);
  };
  rank_by_order();
  bool has_loop = false;
  for (const uint32_t block : order) {
    for (const uint32_t successor : blocks_[block].successors) has_loop |= rank[successor] <= rank[block];
  }

  if (has_loop) {
    std::vector<std::vector<uint32_t>> predecessors(blocks_.size());
    for (const uint32_t block : order) {
      for (const uint32_t successor : blocks_[block].successors) predecessors[successor].push_back(block);
    }
    // Inner loops first. `loop_end` counts a loop's blocks for now.
    for (auto header = order.rbegin(); header != order.rend(); ++header) {
      std::vector<uint32_t> work;
      for (const uint32_t from : predecessors[*header]) {
        if (rank[from] >= rank[*header] && !blocks_[*header].is_dispatched) work.push_back(from);
      }
      if (!work.empty()) blocks_[*header].loop_end = 1;
      while (!work.empty()) {
        uint32_t member = work.back();
        work.pop_back();
        while (blocks_[member].outer_header != kNone) member = blocks_[member].outer_header;
        if (member == *header) continue;
        if (rank[member] < rank[*header] || blocks_[member].is_dispatched) {
          give_up_loop(*header);
          break;
        }
        blocks_[member].outer_header = static_cast<int32_t>(*header);
        blocks_[*header].loop_end += std::max(blocks_[member].loop_end, 1U);
        work.insert(work.end(), predecessors[member].begin(), predecessors[member].end());
      }
    }
    // Each loop takes a range as long as it needs, and hands its places out to its members in their old order.
    std::vector<uint32_t> next_place(blocks_.size());
    uint32_t next_outermost = 0;
    for (const uint32_t index : std::vector(order)) {
      BytecodeBlock& block = blocks_[index];
      uint32_t& next = block.outer_header == kNone ? next_outermost : next_place[block.outer_header];
      order[next] = index;
      next_place[index] = next + 1;
      next += std::max(block.loop_end, 1U);
      if (block.loop_end != 0) block.loop_end = next;
    }
    rank_by_order();
  }

  const std::span<BytecodeBlock> ordered = graph.make_array<BytecodeBlock>(order.size());
  for (size_t i = 0; i < order.size(); i++) {
    BytecodeBlock& block = ordered[i] = blocks_[order[i]];
    for (uint32_t& successor : block.successors) successor = rank[successor];
    if (block.outer_header != kNone) block.outer_header = rank[block.outer_header];
  }
  for (const BytecodeBlock& block : blocks_) block_at_[block.bci()] = rank[block_at_[block.bci()]];
  blocks_ = ordered;
}

/// For a loop with a second way in. Its members stand alone again, and the dispatcher takes the place of its
/// back-edges.
void BytecodeFlow::give_up_loop(uint32_t header) {
  if (!may_dispatch_) throw Bailout{"it has a loop with two ways in", &method_};
  for (BytecodeBlock& block : blocks_) {
    if (block.outer_header == static_cast<int32_t>(header)) block.outer_header = kNone;
  }
  blocks_[header].loop_end = 0;
  blocks_[header].is_dispatched = true;
}

void BytecodeFlow::estimate_counts() {
  std::vector<float> entering(blocks_.size());
  entering[0] = static_cast<float>(method_.calls);
  for (size_t index = 0; index < blocks_.size(); index++) {
    BytecodeBlock& block = blocks_[index];
    const Instruction& last = block.instructions.back();
    const bool branches = info(last.opcode).flow == Flow::Branch;
    const BranchProfile profile = branches ? branch_profile(method_, last.bci) : BranchProfile{};
    block.count =
        branches ? static_cast<float>(profile.taken) + static_cast<float>(profile.not_taken) : entering[index];
    const size_t ways = block.successors.size() - block.handlers.size();
    for (size_t way = 0; way < ways; way++) {
      const uint32_t next = block.successors[way];
      const float count = branches ? static_cast<float>(way == 0 ? profile.taken : profile.not_taken)
                                   : block.count / static_cast<float>(ways);
      if (next > index) {
        entering[next] += count;
      } else {
        blocks_[next].trips += count / std::max(entering[next], 1.0F);
      }
    }
  }
  for (BytecodeBlock& block : blocks_) {
    if (block.loop_end != 0 && block.count == 0) block.trips = kUsualTrips;
  }
}

void BytecodeFlow::find_live_locals(Graph& graph) {
  live_ = graph.make_array<uint64_t>(method_.code().bytecode.size() * words_);
  const bool has_loop = std::any_of(blocks_.begin(), blocks_.end(),
                                    [](const auto& block) { return block.loop_end != 0 || block.is_dispatched; });
  for (bool changed = true; std::exchange(changed, false);) {
    graph.poll();
    for (uint32_t word = 0; word < words_; word++) {
      const auto live_into = [&](std::span<const uint32_t> targets) {
        uint64_t live = 0;
        for (const uint32_t target : targets) live |= live_[blocks_[target].bci() * words_ + word];
        return live;
      };
      for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
        uint64_t live = live_into(block->successors);
        const uint64_t in_handlers = live_into(block->handlers);
        for (auto next = block->instructions.rbegin(); next != block->instructions.rend(); ++next) {
          const uint64_t bit = next->index / 64 == word ? uint64_t{1} << next->index % 64 : 0;
          if (is_local_store(next->opcode)) live = (live & ~bit) | in_handlers;
          if (is_local_load(next->opcode) || next->opcode == Opcode::Iinc || next->opcode == Opcode::Ret) live |= bit;
          changed |= std::exchange(live_[next->bci * words_ + word], live) != live && has_loop;
        }
      }
    }
  }
}

template <typename Visit>
void BytecodeFlow::for_each_reference_local(uint32_t bci, Visit visit) const {
  const classfile::ReferenceMaps& maps = reference_maps_of(method_);
  // With no subroutine, the maps need no values.
  if (maps.is_reachable(bci)) maps.for_each_reference(bci, {}, {}, visit);
}

void BytecodeFlow::add_dead_references() {
  for (const BytecodeBlock& block : blocks_) {
    for (const Instruction& instruction : block.instructions) {
      for_each_reference_local(instruction.bci, [&](uint32_t local) {
        live_[instruction.bci * words_ + local / 64] |= uint64_t{1} << local % 64;
      });
    }
  }
}

Kind BytecodeFlow::kind_of_local(uint32_t block, uint32_t local) const {
  if (keeps_dead_references_) {
    bool is_reference = false;
    for_each_reference_local(blocks_[block].bci(), [&](uint32_t found) { is_reference |= found == local; });
    if (is_reference) return Kind::Ref;
  }
  std::vector<bool> seen(blocks_.size());
  for (std::vector<uint32_t> work{block}; !work.empty();) {
    const uint32_t index = work.back();
    work.pop_back();
    if (seen[index] || !is_live(blocks_[index].bci(), local)) continue;
    seen[index] = true;
    const auto instructions = blocks_[index].instructions;
    const auto use = std::find_if(instructions.begin(), instructions.end(), [&](const Instruction& instruction) {
      const Opcode opcode = instruction.opcode;
      return instruction.index == local && (is_local_load(opcode) || is_local_store(opcode) || opcode == Opcode::Iinc);
    });
    if (use != instructions.end() && !is_local_store(use->opcode)) {
      const char letter = use->opcode == Opcode::Iinc ? 'I' : info(use->opcode).pushes.front();
      return letter == 'A' ? Kind::Ref : kind_of(BasicType{letter});
    }
    const auto next = use == instructions.end() ? blocks_[index].successors : blocks_[index].handlers;
    work.insert(work.end(), next.begin(), next.end());
  }
  return Kind::Void;
}

std::vector<bool> BytecodeFlow::written_in_loop(uint32_t header) const {
  std::vector<bool> written(method_.max_locals);
  for (uint32_t index = header; index < blocks_[header].loop_end; index++) {
    for (const Instruction& instruction : blocks_[index].instructions) {
      if (is_local_store(instruction.opcode) || instruction.opcode == Opcode::Iinc) written[instruction.index] = true;
    }
  }
  return written;
}

}  // namespace heddle::runtime::jit
