// The parser's walk over blocks and loops, and the instructions that choose where to go.

#include <algorithm>

#include "runtime/execution/vm_state.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/jit/ir/builder/ahead_of_time.hpp"
#include "runtime/jit/ir/builder/dispatcher.hpp"
#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/induction.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Instruction;

constexpr float kLeastProbability = 1e-6F;
/// A processor predicts a few branches better than one indirect jump.
constexpr size_t kLeastTableCases = 10;
constexpr size_t kLeastSplitCases = 4;
constexpr int64_t kMostTableEntriesForEachCase = 8;
/// A loop this small and busy is laid out several times over, which shares one poll among its rounds.
constexpr size_t kMostUnrolledInstructions = 80;
constexpr size_t kMostUnrolledCalleeBytes = 35;
constexpr float kLeastUnrolledTrips = 24;

/// Paths agree on the kind of a live local, unless it only seems live because `ret` may go to any caller.
bool has_kind(const Node* value, Kind kind) { return value != nullptr && value->kind == kind && kind != Kind::Void; }

/// In instructions. Only a call of a short method that neither calls nor loops, such as `Math.max`, can be unrolled.
size_t size_of_call(const Class& caller, const Instruction& call) {
  constexpr size_t kTooLarge = kMostUnrolledInstructions;
  if (call.opcode != classfile::Opcode::Invokestatic) return kTooLarge;
  const auto* callee = expand<Method>(caller.resolved[call.index].load(std::memory_order_acquire));
  if (callee == nullptr || !callee->is_interpreted() || callee->is_synchronized() ||
      callee->code().bytecode.size() > kMostUnrolledCalleeBytes)
    return kTooLarge;
  size_t size = 0;
  for (uint32_t bci = 0; bci < callee->code().bytecode.size(); size++) {
    const Instruction instruction = classfile::decode(callee->code().bytecode, bci);
    bool loops = false;
    for_each_target(callee->code().bytecode, instruction, [&](uint32_t target) { loops |= target <= bci; });
    if (loops || is_invoke(instruction.opcode)) return kTooLarge;
    bci = instruction.next_bci();
  }
  return size;
}

}  // namespace

Parser::Parser(Assembly& assembly, Method& method, Parser* caller)
    : code_(assembly),
      graph_(assembly.graph()),
      method_(method),
      flow_(assembly.flow_of(method)),
      caller_(caller),
      caller_state_(caller != nullptr ? caller->state_after(Kind::Void) : nullptr),
      depth_(caller != nullptr ? caller->depth_ + 1 : 0),
      // One more, for an exception in a method that has no operands.
      slots_(graph_.make_array<Node*>(method.max_locals + method.code().max_stack + 1)),
      pending_(flow_.blocks().size()),
      instruction_(flow_.blocks().front().instructions.data()) {
  graph_.keep(holder());
  code_.built.bytecode_size += method.code().bytecode.size();
  if (graph_.is_seeded) prepare_for_steps();
}

void Parser::parse(Arguments arguments) {
  for (Node* argument : arguments) push(argument);
  top_ = method_.max_locals;
  if (caller_ == nullptr) add_with_state(Op::Poll, Kind::Void, {}, 1, state_on_entry(method_, nullptr, arguments));
  // Stores make the arguments escape.
  if (is_inspected(method_)) code_.store_in_scratch(arguments);
  if (method_.is_synchronized())
    enter_monitor(method_.is_static() ? graph_.object(holder().mirror().get()) : slots_[0], 0);
  if (std::ranges::any_of(flow_.blocks(), &BytecodeBlock::is_dispatched)) return Dispatcher(*this).parse();
  jump(0);
  parse_blocks(0, flow_.blocks().size());
}

/// Finishes the round of each loop around the entry, and only then builds that loop, so that each has one way in.
void Parser::parse_from(const LoopEntry& entry) {
  const int32_t start = flow_.block_at(entry.bci);
  Node* marker = code_.marker_frame();
  for (uint32_t local = 0; local < method_.max_locals; local++) {
    if (!flow_.is_live(entry.bci, local)) continue;
    const auto below = static_cast<int32_t>(sizeof(Frame) + (method_.max_locals - local) * sizeof(Slot));
    slots_[local] = code_.load(Aliasing::Private, type_of(flow_.kind_of_local(start, local)), marker, -below);
  }
  top_ = method_.max_locals;
  inherit_locks(entry.lock_count);
  jump(entry.bci);
  uint32_t done = start;
  for (int32_t outer = flow_.blocks()[start].outer_header; outer != BytecodeBlock::kNone;) {
    const BytecodeBlock& header = flow_.blocks()[outer];
    parse_blocks(done, header.loop_end);
    done = std::exchange(outer, header.outer_header);
  }
  parse_blocks(done, flow_.blocks().size());
}

void Parser::parse_blocks(uint32_t first, uint32_t end) {
  for (uint32_t index = first; index < end; index = std::max(index + 1, flow_.blocks()[index].loop_end)) {
    flow_.blocks()[index].loop_end != 0 ? parse_loop(index) : parse_block(index);
  }
}

uint32_t Parser::unrolling_of(uint32_t header) const {
  const BytecodeBlock& first = flow_.blocks()[header];
  if (first.trips < kLeastUnrolledTrips) return 1;
  size_t size = 0;
  for (const BytecodeBlock& block : flow_.blocks().subspan(header, first.loop_end - header)) {
    if (&block != &first && block.loop_end != 0) return 1;
    for (const Instruction& instruction : block.instructions) {
      size += is_invoke(instruction.opcode) && block.count > 0 ? size_of_call(holder(), instruction) : 1;
    }
  }
  return size * 4 <= kMostUnrolledInstructions ? 4 : size * 2 <= kMostUnrolledInstructions ? 2 : 1;
}

void Parser::mark_round_end(const Block& header, std::span<const uint32_t> phi_slots, const Edge& edge) {
  std::vector<Node*> pairs;
  for (size_t i = 0; i < phi_slots.size(); i++) {
    if (header.phis[i]->kind != Kind::Int && header.phis[i]->kind != Kind::Long) return;
    pairs.insert(pairs.end(), {header.phis[i], edge.slots[phi_slots[i]]});
  }
  code_.resume(*edge.block);
  code_.add(graph_.make_node(Op::RoundEnd, Kind::Void, pairs));
  code_.leave();
}

void Parser::parse_loop(uint32_t index) {
  const BytecodeBlock& first = flow_.blocks()[index];
  if (is_ahead_of_time() && peels_first_round(flow_, index)) {
    parse_block(index);
    parse_blocks(index + 1, first.loop_end);
  }
  if (!merge_pending(index)) return;
  const uint32_t copies = unrolling_of(index);
  const Arguments locks_on_entry = locks_;
  Block& header = *graph_.make_block();
  header.is_loop_header = true;
  header.frequency = code_.block()->frequency * first.trips / static_cast<float>(copies);
  code_.jump(header, make_state(first.bci(), first.bci(), top_, Resume::Again));

  const std::vector<bool> written = flow_.written_in_loop(index);
  std::vector<uint32_t> phi_slots;
  for (uint32_t slot = 0; slot < top_; slot++) {
    if (slots_[slot] == nullptr || (slot < written.size() && !written[slot])) continue;
    Node* phi = graph_.make_phi(header, slots_[slot]->kind, 2);
    phi->inputs[0] = std::exchange(slots_[slot], phi);
    phi_slots.push_back(slot);
  }
  code_.start(header);
  jump(first.bci());
  for (uint32_t copy = 0; copy < copies; copy++) {
    parse_block(index);
    parse_blocks(index + 1, first.loop_end);
    if (copy == 0 && copies > 1 && pending_[index].size() == 1) mark_round_end(header, phi_slots, pending_[index][0]);
  }

  if (!merge_pending(index)) {
    header.is_loop_header = false;
    header.predecessors[0]->end->state = nullptr;
    for (Node* phi : header.phis) phi->inputs = phi->inputs.first(1);
    return;
  }
  require_locks(locks_on_entry);
  if (vm.loop_poll_interval != 0) {
    add_with_state(Op::Poll, Kind::Void, {}, 0, make_state(first.bci(), first.bci(), top_, Resume::Again));
  }
  for (size_t i = 0; i < phi_slots.size(); i++) {
    Node* phi = header.phis[i];
    phi->inputs[1] = has_kind(slots_[phi_slots[i]], phi->kind) ? slots_[phi_slots[i]] : phi;
  }
  bound_loop_phis(code_, header);
  code_.jump(header);
}

void Parser::parse_block(uint32_t index) {
  const BytecodeBlock& block = flow_.blocks()[index];
  const auto is_decided = [](const Edge& edge) {
    return edge.slots.back() != nullptr && edge.slots.back()->is_constant();
  };
  const classfile::Opcode first = block.instructions.front().opcode;
  const bool returns_cheaply = info(first).flow == classfile::Flow::Return && !method_.is_synchronized();
  if (pending_[index].size() > 1 && decides_on_top(first) &&
      (returns_cheaply ||
       (info(first).flow == classfile::Flow::Branch && std::ranges::any_of(pending_[index], is_decided)))) {
    for (const Edge& edge : std::exchange(pending_[index], {})) {
      code_.go_on(edge.block);
      restore(edge);
      run(block);
    }
  } else if (merge_pending(index)) {
    run(block);
  }
}

void Parser::run(const BytecodeBlock& block) {
  block_ = &block;
  for (const Instruction& instruction : block.instructions) {
    instruction_ = &instruction;
    top_before_ = top_;
    state_before_ = nullptr;
    has_stepped_ = false;
    is_ahead_of_time() ? AheadOfTime(*this).execute() : execute();
    if (code_.block() == nullptr) return;
    graph_.poll();
  }
  jump(instruction_->next_bci());
}

void Parser::restore(const Edge& edge) {
  std::copy(edge.slots.begin(), edge.slots.end(), slots_.begin());
  top_ = edge.slots.size();
  locks_ = edge.locks;
}

bool Parser::merge_pending(uint32_t index) {
  const std::vector<Edge> edges = std::exchange(pending_[index], {});
  if (edges.empty()) return false;
  restore(edges[0]);
  if (edges.size() == 1) {
    code_.go_on(edges[0].block);
    return true;
  }
  std::vector<Block*> blocks;
  blocks.reserve(edges.size());
  for (const Edge& edge : edges) blocks.push_back(edge.block);
  Block& meeting = code_.join(blocks);
  merge_locks(meeting, edges);
  for (uint32_t slot = 0; slot < top_; slot++) {
    Node* first = slots_[slot];
    if (std::all_of(edges.begin(), edges.end(), [&](const Edge& edge) { return edge.slots[slot] == first; })) continue;
    const auto agrees = [&](const Edge& edge) { return first != nullptr && has_kind(edge.slots[slot], first->kind); };
    if (!std::ranges::all_of(edges, agrees)) {
      slots_[slot] = nullptr;
      continue;
    }
    slots_[slot] = graph_.make_phi(meeting, first->kind, edges.size());
    for (size_t i = 0; i < edges.size(); i++) slots_[slot]->inputs[i] = edges[i].slots[slot];
  }
  code_.start(meeting);
  return true;
}

void Parser::jump(uint32_t bci) {
  if (code_.block() == nullptr) return;
  const std::span<Node*> slots = graph_.copy(slots_.first(top_));
  for (uint32_t local = 0; local < method_.max_locals; local++) {
    if (!flow_.is_live(bci, local)) slots[local] = nullptr;
  }
  const uint32_t target = flow_.block_at(bci);
  const Edge edge{code_.suspend(), slots, locks_};
  flow_.blocks()[target].is_dispatched ? dispatcher_->send(edge, target) : pending_[target].push_back(edge);
}

/// Branches if `relation` holds of the operands, or of them the other way round, or if it does not.
void Parser::branch(Op relation, bool swaps, bool negates) {
  const bool has_two = info(instruction_->opcode).popped_slots == 2;
  Node* b = has_two ? pop() : graph_.constant(slots_[top_ - 1]->kind, 0);
  Node* a = pop();
  Test taken = swaps ? code_.compare(relation, b, a) : code_.compare(relation, a, b);
  taken.is_negated ^= negates;
  const auto side = [&](bool is_taken) { return is_taken ? instruction_->target : instruction_->next_bci(); };
  const BranchProfile profile = branch_profile(method_, bci());

  if (!taken.condition->is_constant() && (profile.taken == 0) != (profile.not_taken == 0) &&
      may_speculate(TrapReason::Unreached)) {
    // The interpreter is given constants that send it the other way, so that the real operands need not be kept.
    const bool expected = profile.taken != 0;
    const bool relation_holds = expected == negates;
    const int32_t left = relation == Op::Equal ? (relation_holds ? 0 : 1) : !relation_holds ? 0 : swaps ? 1 : -1;
    if (a->kind == Kind::Int || relation_holds) {
      slots_[top_] = graph_.constant(a->kind, left);
      if (has_two) slots_[top_ + 1] = graph_.constant(a->kind, 0);
    }
    guard(expected ? taken : !taken, TrapReason::Unreached,
          make_state(bci(), side(!expected), top_before_, Resume::Again));
    return jump(side(expected));
  }
  const float total = static_cast<float>(profile.taken) + static_cast<float>(profile.not_taken);
  const float probability = total == 0 ? 0.5F : static_cast<float>(profile.taken) / total;
  const auto [if_taken, if_not] = code_.fork(taken, std::clamp(probability, kLeastProbability, 1 - kLeastProbability));
  code_.go_on(if_taken);
  jump(side(true));
  code_.go_on(if_not);
  jump(side(false));
}

void Parser::jump_to_case(uint32_t bci) {
  was_reached(method_, bci) || !may_speculate(TrapReason::Unreached) ? jump(bci) : trap(TrapReason::Unreached);
}

void Parser::search_cases(Node* key, std::span<const std::pair<int32_t, uint32_t>> cases, uint32_t otherwise) {
  if (code_.block() == nullptr) return;
  if (cases.empty()) return jump_to_case(otherwise);
  const int64_t range = int64_t{cases.back().first} - cases.front().first + 1;
  if (cases.size() >= kLeastTableCases && range <= kMostTableEntriesForEachCase * std::ssize(cases) &&
      !key->is_constant()) {
    std::vector<uint32_t> targets{otherwise};
    const std::span<uint16_t> table = graph_.make_array<uint16_t>(range);
    for (const auto& [value, target] : cases) {
      const size_t successor = std::find(targets.begin(), targets.end(), target) - targets.begin();
      if (successor == targets.size()) targets.push_back(target);
      table[value - cases.front().first] = successor;
    }
    std::vector<float> shares;
    shares.reserve(targets.size());
    const auto reached = std::ranges::count_if(targets, [&](uint32_t bci) { return was_reached(method_, bci); });
    for (const uint32_t bci : targets) shares.push_back(was_reached(method_, bci) ? 1.0F / reached : kLeastProbability);
    Node* index = code_.binary(Op::Sub, key, code_.integer(cases.front().first));
    const std::vector<Block*> sides = code_.fan_out(
        graph_.make_node(Op::Switch, Kind::Void, {index}, reinterpret_cast<int64_t>(graph_.make<Cases>(table))),
        shares);
    for (size_t i = 0; i < sides.size(); i++) {
      code_.go_on(sides[i]);
      jump_to_case(targets[i]);
    }
    return;
  }
  const bool is_few = cases.size() < kLeastSplitCases;
  const size_t split = is_few ? 1 : cases.size() / 2;
  const Test is_first = is_few ? code_.compare(Op::Equal, key, code_.integer(cases[0].first))
                               : code_.compare(Op::Less, key, code_.integer(cases[split].first));
  const auto [first, rest] =
      code_.fork(is_first, is_few && !was_reached(method_, cases[0].second) ? kLeastProbability : 0.5F);
  code_.go_on(first);
  is_few ? jump_to_case(cases[0].second) : search_cases(key, cases.first(split), otherwise);
  code_.go_on(rest);
  search_cases(key, cases.subspan(split), otherwise);
}

void Parser::switch_on(Node* key) {
  const classfile::SwitchTable table(method_.code().bytecode, bci());
  std::vector<std::pair<int32_t, uint32_t>> cases;
  for (uint32_t i = 0; i < table.size(); i++) {
    if (table.target(i) != table.default_target()) cases.emplace_back(table.key(i), table.target(i));
  }
  search_cases(key, cases, table.default_target());
}

void Parser::return_value() {
  if (!may_leave()) return trap(TrapReason::None);
  Node* value = method_.result != BasicType::Void ? code_.narrow(method_.result, pop()) : nullptr;
  if (method_.is_synchronized()) exit_monitor(locks_[0]);
  code_.suspend_to(returns, value);
}

}  // namespace heddle::runtime::jit
