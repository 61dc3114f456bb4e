#include <climits>
#include <vector>

#include "threading/policies/plugin.hpp"
#include "threading/random.hpp"

namespace heddle::threading {
namespace {

Random parse_seed(std::string_view text) { return Random(parse_count(text, 0, UINT_MAX)); }

class RandomPolicy final : public SharedQueuePolicy {
 public:
  explicit RandomPolicy(unsigned /*workers*/) {}

  [[nodiscard]] Interests interests() const override { return {.waiters = true}; }

  size_t choose_waiter(unsigned /*worker*/, std::span<Fiber* const> waiters) override {
    const std::lock_guard guard(lock_);
    return random.below(waiters.size());
  }

  Random random{0};

 private:
  void push(Fiber& fiber, Readiness /*why*/) override { ready_.push_back(&fiber); }

  Fiber& pop() override {
    Fiber* chosen = std::exchange(ready_[random.below(ready_.size())], ready_.back());
    ready_.pop_back();
    return *chosen;
  }

  std::vector<Fiber*> ready_;
};

constexpr PolicyParameter kParameters[] = {
    {"seed", "N", "the start of the sequence (default: 0)", set<RandomPolicy, &RandomPolicy::random, parse_seed>}};

}  // namespace

constinit const PolicyInfo kRandomPolicy{"random", "any ready thread, and any waiter of a monitor, with equal chance",
                                         create<RandomPolicy>, kParameters};

}  // namespace heddle::threading
