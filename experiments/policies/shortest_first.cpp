// A scheduling policy as a plug-in: the thread whose next run will probably end soonest goes first.
//
//     heddle --scheduler build/experiments/policies/shortest_first.so:memory=8 Main

#include "threading/policies/plugin.hpp"

using namespace heddle::threading;

namespace {

class ShortestFirst final : public SharedQueuePolicy {
 public:
  explicit ShortestFirst(unsigned /*workers*/) {}

  [[nodiscard]] Interests interests() const override { return {.runs = true}; }

  /// Keeps a moving average of the length of each fiber's runs.
  void stopped(unsigned /*worker*/, Fiber& fiber, Stop /*why*/, int64_t ran_ns) override {
    auto& estimate_ns = fiber.policy_state<int64_t>();
    estimate_ns += (ran_ns - estimate_ns) / memory;
    const std::lock_guard guard(lock_);
    total_ns_ += ran_ns;
  }

  int64_t memory = 4;

 private:
  /// Later keys start from a later total, so a long runner falls behind but never starves.
  void push(Fiber& fiber, Readiness /*why*/) override { queue_.push(total_ns_ + fiber.policy_state<int64_t>(), fiber); }

  Fiber& pop() override { return queue_.pop(); }

  KeyedQueue queue_;
  int64_t total_ns_ = 0;
};

unsigned parse_memory(std::string_view text) { return parse_count(text, 1, 1000); }

constexpr PolicyParameter kParameters[] = {{"memory", "N", "about how many runs the estimate covers (default: 4)",
                                            set<ShortestFirst, &ShortestFirst::memory, parse_memory>}};

}  // namespace

HEDDLE_POLICY_PLUGIN("shortest_first", "shortest expected run first", create<ShortestFirst>, kParameters);
