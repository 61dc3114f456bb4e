#include "runtime/jit/x64/register_allocation.hpp"

#include <algorithm>

#include "runtime/jit/x64/lowering.hpp"
#include "runtime/jit/x64/register_file.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

/// Registers that a loop's header leaves free for the work inside, if it can.
constexpr int kLoopTemporaries = 3;

class Allocator final : SiteWriter::Places {
 public:
  Allocator(Graph& graph, SiteWriter& sites)
      : graph_(graph),
        sites_(sites),
        loops_(find_loops(graph)),
        liveness_(graph, loops_),
        slots_(liveness_),
        live_(graph, liveness_.values.size()),
        home_(liveness_.values.size(), kNoRegister),
        on_entry_(graph.block_count()),
        at_end_(graph.block_count()) {
    result_.steps.resize(graph.block_count());
  }

  Allocation run() {
    for (Block* block : graph_.blocks) allocate(*block);
    result_.slot_count = slots_.count();
    return std::move(result_);
  }

 private:
  Location location_in(const Holdings& holdings, const Node* value) {
    if (value->op == Op::Context) return Location::of_register(kR15);
    if (const Register number = holdings.find(value); number != kNoRegister) return Location::of_register(number);
    return value->is_constant() ? Location{Location::In::Constant, 0, value} : slots_.of(value);
  }

  Location location_of(const Node* value) override { return location_in(now_, value); }

  void move(Location from, Location to, Kind kind) {
    steps_.push_back({.inputs = {}, .moves = {graph_.make<Move>(from, to, kind), 1}});
  }

  void evict(Register number) {
    const Node* value = now_.holder[number];
    if (!now_.is_saved(number)) move(Location::of_register(number), slots_.of(value), value->kind);
    now_.release(number);
  }

  uint32_t distance_to_use(const Node* value) const {
    return value->is_constant() ? Liveness::kNever : liveness_.distance_to_use(value->id, position_, block_->loop);
  }

  /// The register that would save a move later, or none.
  Register preference(const Node* value) const {
    if (!needs_place(value)) return kNoRegister;
    const Liveness::Value& facts = liveness_.values[value->id];
    if (facts.phi != nullptr && home_[facts.phi->id] != kNoRegister) return home_[facts.phi->id];
    return home_[value->id] != kNoRegister ? home_[value->id] : facts.wanted_in;
  }

  /// Chooses among `available`, which must not be empty.
  Register choose(const Node* value, RegisterSet available, Register second_choice = kNoRegister) const {
    for (const Register number : {preference(value), second_choice}) {
      if (number != kNoRegister && (available & bit(number)) != 0) return number;
    }
    return std::countr_zero(available);
  }

  /// Empties one of the `allowed` registers.
  Register make_room(RegisterSet allowed) {
    Register victim = kNoRegister;
    uint64_t furthest = 0;
    for_each_register(allowed, [&](Register number) {
      const uint64_t distance = 2 * uint64_t{distance_to_use(now_.holder[number])} + (now_.is_saved(number) ? 2 : 1);
      if (distance <= furthest) return;
      furthest = distance;
      victim = number;
    });
    evict(victim);
    return victim;
  }

  Register load(const Node* value, RegisterSet pinned) {
    const RegisterSet allowed = registers_for(value->kind) & ~pinned;
    const Location from = location_of(value);
    const Register number = (allowed & ~now_.taken) != 0 ? choose(value, allowed & ~now_.taken) : make_room(allowed);
    move(from, Location::of_register(number), value->kind);
    now_.take(number, value, true);
    return number;
  }

  /// Visits the values whose last use is the node in hand.
  template <typename Visit>
  void for_each_dying(Visit visit) const {
    const Liveness::Span& span = liveness_.spans[block_->id];
    for (size_t i = last_uses_left_; i-- > 0 && span.last_uses[i].position == position_;) {
      if (!span.live_out.contains(span.last_uses[i].value)) visit(span.last_uses[i]);
    }
  }

  void forget(uint32_t value) {
    live_.remove(value);
    if (const Register number = now_.find(liveness_.values[value].node); number != kNoRegister) now_.release(number);
  }

  void pass_position() {
    for_each_dying([&](const Liveness::LastUse& use) { forget(use.value); });
    const std::span<Liveness::LastUse> last_uses = liveness_.spans[block_->id].last_uses;
    while (last_uses_left_ > 0 && last_uses[last_uses_left_ - 1].position == position_) last_uses_left_--;
    position_++;
  }

  std::span<Location> place_inputs(const Node& node) {
    const std::span<Location> places = graph_.make_array<Location>(node.inputs.size());
    RegisterSet pinned = 0;
    for (size_t i = 0; i < places.size(); i++) {
      places[i] = location_of(node.input(i));
      if (places[i].is_register()) pinned |= bit(places[i].number);
    }
    for (size_t i = 0; i < places.size(); i++) {
      const Node* input = node.input(i);
      const Use use = use_of(node, i);
      if (use != Use::Register && is_immediate(*input)) {
        places[i] = {Location::In::Constant, 0, input};
        continue;
      }
      if (places[i].is_register() || use == Use::Anywhere) continue;
      places[i] = location_of(input);
      const bool stays_in_slot =
          use == Use::OrImmediateOrSlot && !input->is_constant() &&
          (liveness_.values[input->id].last == position_ || (registers_for(input->kind) & ~now_.taken) == 0);
      if (places[i].is_register() || stays_in_slot) continue;
      places[i] = Location::of_register(load(input, pinned));
      pinned |= bit(places[i].number);
    }
    return places;
  }

  /// The result may take the register of an input, so code writes it last.
  Register place_result(const Node& node, std::span<const Location> inputs) {
    if (node.op == Op::Parameter) return kJavaArguments[node.constant];
    RegisterSet available = ~now_.taken;
    for_each_dying([&](const Liveness::LastUse& use) {
      if (const Register number = now_.find(liveness_.values[use.value].node); number != kNoRegister)
        available |= bit(number);
    });
    available &= registers_for(node.kind);
    if (available == 0) return make_room(registers_for(node.kind));
    return choose(&node, available, !inputs.empty() && inputs[0].is_register() ? inputs[0].number : kNoRegister);
  }

  void record_site(Step& step) {
    step.site = sites_.add_site(*step.node, *this);
    step.holds_reals = (now_.taken & kRealRegisters) != 0;
    // No collection sees a frame at a trap.
    if (step.node->op == Op::Guard || step.node->op == Op::Trap) return;
    reference_slots_.clear();
    live_.for_each([&](uint32_t number) {
      const Node* value = liveness_.values[number].node;
      if (value->kind != Kind::Ref) return;
      const Register held = now_.find(value);
      if (held == kNoRegister || now_.is_saved(held)) reference_slots_.push_back(slots_.of(value).number);
    });
    RegisterSet references = 0;
    for_each_register(now_.taken,
                      [&](Register number) { references |= now_.holder[number]->kind == Kind::Ref ? bit(number) : 0; });
    sites_.set_references(reference_slots_, references);
  }

  void allocate(const Node& node) {
    Step step{.node = &node, .inputs = place_inputs(node), .moves = {}};
    if (const RegisterSet destroyed = destroyed_by(node)) {
      for_each_dying([&](const Liveness::LastUse& use) {
        if (!use.is_late) forget(use.value);
      });
      for_each_register(now_.taken & destroyed, [&](Register number) {
        const Node* value = now_.holder[number];
        const RegisterSet safe = registers_for(value->kind) & ~destroyed & ~now_.taken & ~registers_in(step.inputs);
        if (safe == 0 || now_.is_saved(number)) return evict(number);
        move(Location::of_register(number), Location::of_register(std::countr_zero(safe)), value->kind);
        now_.release(number);
        now_.take(std::countr_zero(safe), value, false);
      });
    }
    if (node.kind != Kind::Void) step.result = place_result(node, step.inputs);
    if (node.state != nullptr) record_site(step);
    if (node.kind != Kind::Void) {
      now_.take(step.result, &node, false);
      live_.add(node.id);
      const Node* phi = liveness_.values[node.id].phi;
      if (phi != nullptr && home_[phi->id] == kNoRegister) home_[phi->id] = step.result;
    }
    steps_.push_back(step);
    pass_position();
  }

  static RegisterSet registers_in(std::span<const Location> places) {
    RegisterSet set = 0;
    for (const Location& place : places) set |= place.is_register() ? bit(place.number) : 0;
    return set;
  }

  /// Keeps in registers what the loop uses before its first frequent call, and stores the rest once, outside it.
  void plan_loop(const Loop& loop) {
    uint32_t first_call = Liveness::kNever;
    bool has_call = false;
    for (const Block* block : loop.blocks) {
      const auto call = std::ranges::find_if(
          block->nodes, [](const Node* node) { return (destroyed_by(*node) & kGeneralRegisters) != 0; });
      if (call == block->nodes.end()) continue;
      has_call = true;
      const uint32_t position = liveness_.spans[block->id].first + 1 + (call - block->nodes.begin());
      if (block->frequency >= loop.header->frequency / 2) first_call = std::min(first_call, position);
    }
    for (const RegisterSet kind : {kGeneralRegisters, kRealRegisters}) {
      const auto is_of_kind = [&](const Node* value) { return registers_for(value->kind) == kind; };
      std::vector<std::pair<uint32_t, const Node*>> wanted;
      int room = std::popcount(kind) - kLoopTemporaries -
                 static_cast<int>(std::ranges::count_if(loop.header->phis, is_of_kind));
      int live_count = 0;
      live_.for_each([&](uint32_t value) {
        if (!is_of_kind(liveness_.values[value].node)) return;
        live_count++;
        const uint32_t use = liveness_.first_use_in(value, loop);
        if (use != Liveness::kNever && use <= first_call) wanted.emplace_back(use, liveness_.values[value].node);
      });
      const bool is_roomy = !has_call && live_count <= room;
      std::stable_sort(wanted.begin(), wanted.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
      wanted.resize(std::clamp<int>(room + 1, 0, static_cast<int>(wanted.size())));
      for_each_register(is_roomy ? 0 : now_.taken & kind, [&](Register number) {
        now_.saved |= bit(number);
        if (std::ranges::find(wanted, now_.holder[number], &std::pair<uint32_t, const Node*>::second) == wanted.end())
          now_.release(number);
      });
      for (const auto& [use, value] : wanted) {
        if (now_.find(value) == kNoRegister) now_.take(31 - std::countl_zero(kind & ~now_.taken), value, true);
      }
    }
  }

  void start_block(Block& block) {
    const auto forward = std::span(block.predecessors).first(block.is_loop_header ? 1 : block.predecessors.size());
    if (forward.empty()) return;
    const size_t busiest = std::ranges::max_element(forward, {}, &Block::frequency) - forward.begin();
    const Holdings& before = *at_end_[forward[busiest]->id];
    now_ = before;
    for_each_register(now_.taken, [&](Register number) {
      const Node* value = now_.holder[number];
      if (value->is_constant() ? block.predecessors.size() > 1 : !live_.contains(value->id)) now_.release(number);
    });
    if (block.predecessors.size() == 1) return;
    if (block.is_loop_header) plan_loop(*block.loop);
    // Phis that can stay where their inputs are choose first.
    for (const bool may_move : {false, true}) {
      for (const Node* phi : block.phis) {
        const RegisterSet free = registers_for(phi->kind) & ~now_.taken;
        const Register input = before.find(phi->input(busiest));
        const bool can_stay = input != kNoRegister && (free & bit(input)) != 0;
        if (free == 0 || now_.find(phi) != kNoRegister || !(can_stay || may_move)) continue;
        now_.take(home_[phi->id] = can_stay ? input : choose(phi, free), phi, false);
      }
    }
    on_entry_[block.id] = graph_.make<Holdings>(now_);
    for (const Block* predecessor : forward) connect(*predecessor, block);
    for (const Node* phi : block.phis) live_.add(phi->id);
  }

  /// Gives the end of `from` the moves that make its holdings those with which `to` starts.
  void connect(const Block& from, const Block& to) {
    const Holdings& have = *at_end_[from.id];
    const Holdings& want = *on_entry_[to.id];
    const ValueSet& live = liveness_.spans[to.id].live_in;
    std::vector<Move> moves;
    const auto add = [&](const Node* value, Location target) {
      if (const Location source = location_in(have, value); source != target)
        moves.push_back({source, target, value->kind});
    };
    for_each_register(have.taken & ~have.saved, [&](Register number) {
      const Node* value = have.holder[number];
      const Register wanted = want.find(value);
      if (live.contains(value->id) && (wanted == kNoRegister || want.is_saved(wanted))) add(value, slots_.of(value));
    });
    for_each_register(want.taken, [&](Register number) {
      if (live.contains(want.holder[number]->id)) add(want.holder[number], Location::of_register(number));
    });
    const size_t edge = std::ranges::find(to.predecessors, &from) - to.predecessors.begin();
    for (const Node* phi : to.phis) add(phi->input(edge), location_in(want, phi));
    result_.steps[from.id].back().moves = graph_.copy(std::span(moves));
  }

  void allocate(Block& block) {
    graph_.poll();
    const Liveness::Span& span = liveness_.spans[block.id];
    block_ = &block;
    position_ = span.first;
    last_uses_left_ = span.last_uses.size();
    live_.assign(span.live_in);
    steps_.clear();
    start_block(block);
    pass_position();
    for (const Node* node : block.nodes) allocate(*node);
    allocate(*block.end);
    at_end_[block.id] = graph_.make<Holdings>(now_);
    result_.steps[block.id] = graph_.copy(std::span(steps_));
    if (block.end->op == Op::Goto && on_entry_[block.successors[0]->id] != nullptr)
      connect(block, *block.successors[0]);
  }

  Graph& graph_;
  SiteWriter& sites_;
  const std::vector<Loop*> loops_;
  const Liveness liveness_;
  SpillSlots slots_;
  Allocation result_;

  const Block* block_ = nullptr;
  uint32_t position_ = 0;
  size_t last_uses_left_ = 0;
  Holdings now_;
  ValueSet live_;
  std::vector<Step> steps_;
  std::vector<uint16_t> reference_slots_;

  /// By value, the register that a phi has or is likely to get.
  std::vector<Register> home_;
  /// By block. The first is set only where paths meet.
  std::vector<const Holdings*> on_entry_;
  std::vector<const Holdings*> at_end_;
};

}  // namespace

Allocation allocate_registers(Graph& graph, SiteWriter& sites) { return Allocator(graph, sites).run(); }

}  // namespace heddle::runtime::jit::x64
