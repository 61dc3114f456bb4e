// For a counter that starts at `first`, rises by a constant and is tested against a limit, every index `counter + k`
// lies between `first + k` and `limit + k`. Guards before the loop check those ends, in 64 bits so that nothing wraps.
// A falling counter is the mirror image, and so is an index from which the counter is subtracted.

#include <optional>

#include "runtime/jit/ir/induction.hpp"
#include "runtime/jit/passes/early_guards.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

/// `counter + amount` has not gone past `limit + slack`, in the direction in which it moves.
struct Bound {
  const Block* from;
  Node* counter;
  int64_t amount;
  Node* limit;
  int64_t slack;
};

/// `amount + counter + shift`, where `shift` is invariant or null, and either of those two may be subtracted instead.
struct Index {
  Node* counter;
  int64_t amount;
  Node* shift;
  bool subtracts_counter = false;
  bool subtracts_shift = false;
};

class RangeChecks {
 public:
  RangeChecks(Reducer& reducer, Loop& loop) : reducer_(reducer), graph_(reducer.graph()), loop_(loop) {}

  void run(Block& block) {
    graph_.poll();
    // Only a test that every round passes bounds the counter.
    const bool is_always_run = block.dominates(loop_.latch());
    const Block& before = *block.predecessors[0];
    if (is_always_run && block.predecessors.size() == 1 && before.end->op == Op::Branch) {
      note_bound(block, *before.end->input(0), before.successors[0] == &block);
    }
    const EarlyGuards guards(reducer_, loop_, block);
    std::erase_if(block.nodes, [&](const Node* node) {
      if (node->op != Op::Guard) return false;
      if (check_before_loop(*node, guards)) return true;
      if (is_always_run) note_bound(block, *node->input(0), !node->is_negated);
      return false;
    });
  }

 private:
  bool is_counter(const Node* value) const {
    return value->op == Op::Phi && value->block == loop_.header && value->kind == Kind::Int && step_of(*value) != 0;
  }

  void note_bound(const Block& from, const Node& condition, bool truth) {
    if (condition.op != Op::Less) return;
    for (const size_t side : {0, 1}) {
      const auto [counter, amount] = split_offset(condition.input(side));
      Node* limit = condition.input(1 - side);
      if (!is_counter(counter) || !loop_.is_invariant(limit)) continue;
      const int64_t step = step_of(*counter);
      const bool is_upper = (side == 0) == truth;
      // Further from the counter than one step, the sum might have wrapped.
      const bool is_near = step > 0 ? amount >= 0 && amount <= step : amount <= 0 && amount >= step;
      if (is_upper == (step > 0) && is_near)
        bounds_.push_back({&from, counter, amount, limit, !truth ? 0 : is_upper ? -1 : 1});
    }
  }

  std::optional<Index> as_index(Node* value) const {
    const auto [base, amount] = split_offset(value);
    if (is_counter(base)) return Index{base, amount, nullptr};
    for (size_t side = 0; (base->op == Op::Add || base->op == Op::Sub) && side < 2; side++) {
      const auto [counter, more] = split_offset(base->input(side));
      if (!is_counter(counter) || !loop_.is_invariant(base->input(1 - side))) continue;
      const bool runs_back = base->op == Op::Sub && side == 1;
      return Index{counter, runs_back ? amount - more : amount + more, base->input(1 - side), runs_back,
                   base->op == Op::Sub && side == 0};
    }
    return std::nullopt;
  }

  Node* wide(Node* value, int64_t amount) {
    return reducer_.binary(Op::Add, reducer_.add(Op::Convert, Kind::Long, {value}), constant(amount));
  }

  /// Both `counter` and the result are wide.
  Node* index_at(const Index& index, Node* counter) {
    Node* shift = index.shift != nullptr ? wide(index.shift, 0) : constant(0);
    Node* sum = index.subtracts_counter ? reducer_.binary(Op::Sub, shift, counter)
                                        : reducer_.binary(index.subtracts_shift ? Op::Sub : Op::Add, counter, shift);
    return reducer_.binary(Op::Add, sum, constant(index.amount));
  }

  /// The least and the greatest that `value` can be in the block, or nulls.
  std::pair<Node*, Node*> range_of(Node* value, const Block& block, const EarlyGuards& guards) {
    const std::optional<Index> index = as_index(value);
    const Bound* own = nullptr;
    const Bound* latest = nullptr;
    for (const Bound& bound : bounds_) {
      if (!index || bound.counter != index->counter || !bound.from->dominates(block)) continue;
      if (bound.amount == 0 && own == nullptr) own = &bound;
      if (own != nullptr && bound.limit == own->limit) latest = &bound;
    }
    if (own == nullptr) return {};
    const int64_t step = step_of(*index->counter);
    Node* after_last = wide(own->limit, own->slack + step);
    if (!guards.ensure(step > 0 ? !is_less(constant(INT32_MAX), after_last)
                                : !is_less(after_last, constant(INT32_MIN))))
      return {};
    Node* first = index_at(*index, wide(index->counter->input(0), 0));
    Node* last = index_at(*index, wide(latest->limit, latest->slack - latest->amount));
    return (step > 0) != index->subtracts_counter ? std::pair(first, last) : std::pair(last, first);
  }

  /// Takes the VM's own check, and the two halves of one that the library writes out: `index >= 0` and `index <
  /// length`.
  bool check_before_loop(const Node& guard, const EarlyGuards& guards) {
    const Node& condition = *guard.input(0);
    if ((condition.op != Op::Less && condition.op != Op::Below) || condition.input(0)->kind != Kind::Int) return false;
    Node* bound = condition.input(1);
    const bool is_lower_half = condition.op == Op::Less && guard.is_negated && bound->is(0);
    if ((guard.is_negated && !is_lower_half) || !loop_.is_invariant(bound)) return false;
    const auto [least, greatest] = range_of(condition.input(0), *guard.block, guards);
    // Between these ends the sum cannot wrap.
    return least != nullptr && guards.ensure(is_less(greatest, is_lower_half ? constant(INT32_MAX) : wide(bound, 0))) &&
           guards.ensure(!is_less(least, constant(0)));
  }

  Test is_less(Node* a, Node* b) { return reducer_.compare(Op::Less, a, b); }
  Node* constant(int64_t value) { return graph_.constant(Kind::Long, value); }

  Reducer& reducer_;
  Graph& graph_;
  Loop& loop_;
  /// Those met so far, which all hold at the latch.
  std::vector<Bound> bounds_;
};

}  // namespace

void hoist_range_checks(Reducer& reducer, Loop& loop) {
  reducer.resume(loop.preheader());
  RangeChecks checks(reducer, loop);
  for (Block* block : loop.blocks) checks.run(*block);
}

}  // namespace heddle::runtime::jit
