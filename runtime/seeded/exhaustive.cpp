// Depth-first search of every schedule with no preemption, then of those with one at most, and so on up to a bound.

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/seeded/strategies.hpp"

namespace heddle::runtime {
namespace {

struct Branch {
  uint16_t taken;
  uint16_t count;
};

/// What lasts between runs. It starts as zeros.
struct Search {
  Coverage coverage;
  /// Whether the present bound has kept any run from a preemption.
  bool was_bounded;
  uint32_t length;
  std::array<Branch, 1 << 16> path;
};
static_assert(sizeof(Search) <= kStrategyMemorySize);

Search& search_in(std::span<std::byte> memory) { return *reinterpret_cast<Search*>(memory.data()); }

class Exhaustive final : public Strategy {
 public:
  explicit Exhaustive(const StrategyContext& context) : search_(search_in(context.memory)) {
    // A switch before a step that races with no other leads to nothing new. Whenever one more is found to race, the
    // search starts again.
    least_interest = Interest::Contended;
  }

  uint32_t bound = 2;

 private:
  const Actor& choose(const Choice& choice) override {
    const Actors candidates = choice.candidates;
    if (choice.occasion == Occasion::Stop) return *candidates[branch(candidates.size())];
    if (choice.occasion != Occasion::Step) return next_in_turn(choice.current, candidates);
    const size_t staying = std::ranges::find(candidates, &choice.current) - candidates.begin();
    return *candidates[(staying + costly_branch(candidates.size())) % candidates.size()];
  }

  size_t choose_waiter(const Actor& /*waker*/, uint32_t /*ordinal*/, Actors waiters) override {
    return branch(waiters.size());
  }

  bool wakes_spuriously(const Actor& /*waiter*/, uint32_t /*ordinal*/) override { return costly_branch(2) != 0; }

  bool finish(bool was_cut) override {
    Coverage& coverage = search_.coverage;
    coverage.was_cut |= was_cut;
    search_.length = depth_;
    for (; search_.length != 0; --search_.length) {
      Branch& last = search_.path[search_.length - 1];
      if (++last.taken < last.count) return false;
    }
    coverage.is_whole = !std::exchange(search_.was_bounded, false);
    return ++coverage.finished_bounds > bound || coverage.is_whole;
  }

  /// Any but the first way is a preemption.
  size_t costly_branch(size_t count) {
    if (count > 1 && preemptions_ == search_.coverage.finished_bounds) {
      search_.was_bounded = true;
      return 0;
    }
    const size_t taken = branch(count);
    preemptions_ += taken != 0 ? 1 : 0;
    return taken;
  }

  size_t branch(size_t count) {
    if (count < 2) return 0;
    if (depth_ == search_.path.size() || count > UINT16_MAX) {
      search_.coverage.was_cut = true;
      return 0;
    }
    if (depth_ == search_.length) search_.path[search_.length++] = {0, static_cast<uint16_t>(count)};
    const Branch& known = search_.path[depth_++];
    // Only something outside the VM can make the same choices lead elsewhere.
    search_.coverage.was_cut |= known.count != count;
    return known.taken % count;
  }

  Search& search_;
  uint32_t depth_ = 0;
  uint32_t preemptions_ = 0;
};

constexpr StrategyParameter kParameters[] = {{"bound", "N", "the most preemptions and spurious wake-ups (2)",
                                              set_count<Exhaustive, &Exhaustive::bound, 0, 999>}};

}  // namespace

constinit const StrategyInfo kExhaustive{"exhaustive", "every order of the steps that race, in one process",
                                         create_strategy<Exhaustive>, kParameters, true};

Coverage coverage_of(std::span<std::byte> memory) { return search_in(memory).coverage; }

}  // namespace heddle::runtime
