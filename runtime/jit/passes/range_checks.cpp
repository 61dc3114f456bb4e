// For a counter that starts at `first`, rises by a constant and is tested against a limit, every index `counter + k`
// lies between `first + k` and `limit + k`. Guards before the loop check those ends, in 64 bits so that nothing wraps.
// A falling counter is the mirror image.

#include <optional>

#include "runtime/jit/ir/induction.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

/// `counter + amount` has not gone past `limit + slack`, in the direction in which it moves.
struct Bound {
  Node* counter;
  int64_t amount;
  Node* limit;
  int64_t slack;
};

/// `counter + amount + shift`, where `shift` is invariant or null.
struct Index {
  Node* counter;
  int64_t amount;
  Node* shift;
};

class RangeChecks {
 public:
  RangeChecks(Reducer& reducer, Loop& loop) : reducer_(reducer), graph_(reducer.graph()), loop_(loop) {}

  /// The block must be on the way to the latch in every round.
  void run(Block& block) {
    if (const Block& before = *block.predecessors[0]; block.predecessors.size() == 1 && before.end->op == Op::Branch) {
      note_bound(*before.end->input(0), before.successors[0] == &block);
    }
    std::erase_if(block.nodes, [&](const Node* node) {
      if (node->op != Op::Guard) return false;
      const Node& condition = *node->input(0);
      note_bound(condition, !node->is_negated);
      return condition.op == Op::Below && !node->is_negated &&
             check_before_loop(condition.input(0), condition.input(1));
    });
  }

 private:
  bool is_counter(const Node* value) const {
    return value->op == Op::Phi && value->block == loop_.header && value->kind == Kind::Int && step_of(*value) != 0;
  }

  void note_bound(const Node& condition, bool truth) {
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
        bounds_.push_back({counter, amount, limit, !truth ? 0 : is_upper ? -1 : 1});
    }
  }

  std::optional<Index> as_index(Node* value) const {
    const auto [base, amount] = split_offset(value);
    if (is_counter(base)) return Index{base, amount, nullptr};
    for (size_t side = 0; base->op == Op::Add && side < 2; side++) {
      const auto [counter, more] = split_offset(base->input(side));
      if (is_counter(counter) && loop_.is_invariant(base->input(1 - side)))
        return Index{counter, amount + more, base->input(1 - side)};
    }
    return std::nullopt;
  }

  Node* wide(Node* value, int64_t amount, Node* shift = nullptr) {
    Node* sum = reducer_.add(Op::Convert, Kind::Long, {value});
    if (shift != nullptr) sum = reducer_.binary(Op::Add, sum, wide(shift, 0));
    return reducer_.binary(Op::Add, sum, graph_.constant(Kind::Long, amount));
  }

  bool check_before_loop(Node* checked, Node* length) {
    const std::optional<Index> index = as_index(checked);
    if (!index || !loop_.is_invariant(length) || length->facts.min < 0) return false;
    const Bound* own = nullptr;
    const Bound* latest = nullptr;
    for (const Bound& bound : bounds_) {
      if (bound.counter != index->counter) continue;
      if (bound.amount == 0 && own == nullptr) own = &bound;
      if (own != nullptr && bound.limit == own->limit) latest = &bound;
    }
    if (own == nullptr) return false;

    const int64_t step = step_of(*index->counter);
    Node* after_last = wide(own->limit, own->slack + step);
    Node* first = wide(index->counter->input(0), index->amount, index->shift);
    Node* last = wide(latest->limit, latest->slack - latest->amount + index->amount, index->shift);
    const auto is_less = [&](Node* a, Node* b) { return reducer_.compare(Op::Less, a, b); };
    const auto constant = [&](int64_t value) { return graph_.constant(Kind::Long, value); };
    const Test never_wraps =
        step > 0 ? !is_less(constant(INT32_MAX), after_last) : !is_less(after_last, constant(INT32_MIN));
    return guard_before(reducer_, loop_, never_wraps) &&
           guard_before(reducer_, loop_, !is_less(step > 0 ? first : last, constant(0))) &&
           guard_before(reducer_, loop_, is_less(step > 0 ? last : first, wide(length, 0)));
  }

  Reducer& reducer_;
  Graph& graph_;
  Loop& loop_;
  /// Those that hold at the node in hand, and at the latch.
  std::vector<Bound> bounds_;
};

}  // namespace

void hoist_range_checks(Reducer& reducer, Loop& loop) {
  if (!may_guard_before(loop)) return;
  reducer.resume(loop.preheader());
  std::vector<Block*> spine;
  for (Block* block = &loop.latch(); block != &loop.preheader(); block = block->dominator) spine.push_back(block);
  RangeChecks checks(reducer, loop);
  for (auto block = spine.rbegin(); block != spine.rend(); ++block) checks.run(**block);
}

}  // namespace heddle::runtime::jit
