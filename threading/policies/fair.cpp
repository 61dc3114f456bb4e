// Runs the fiber that has had least, where a fiber's virtual runtime is its time on a worker divided by its weight.

#include <algorithm>
#include <cmath>

#include "threading/policies/plugin.hpp"

namespace heddle::threading {
namespace {

class FairPolicy final : public SharedQueuePolicy {
 public:
  explicit FairPolicy(unsigned /*workers*/) {}

  [[nodiscard]] Interests interests() const override { return {.runs = true}; }

  void stopped(unsigned /*worker*/, Fiber& fiber, Stop /*why*/, int64_t ran_ns) override {
    const int steps = fiber.priority() - Fiber::kNormalPriority;
    const double charge = static_cast<double>(ran_ns) / (steps == 0 ? 1 : std::pow(weight, steps));
    runtime_of(fiber) += static_cast<int64_t>(std::min(charge, kLargestChargeNs));
  }

  double weight = 1.25;
  int64_t credit_ns = 2 * kMillisecond;

 private:
  /// Keeps an extreme weight from overflowing the sums.
  static constexpr double kLargestChargeNs = 1e12;

  static int64_t& runtime_of(Fiber& fiber) { return fiber.policy_state<int64_t>(); }

  void push(Fiber& fiber, Readiness why) override {
    int64_t& runtime = runtime_of(fiber);
    // Time that a fiber did not want is not saved up, beyond the credit. A new one gets none, or spawning would pay.
    runtime = std::max(runtime, why == Readiness::Spawned ? present_ : present_ - credit_ns);
    if (why == Readiness::Yielded && !queue_.empty()) runtime = std::max(runtime, queue_.least_key());
    queue_.push(runtime, fiber);
  }

  Fiber& pop() override {
    present_ = std::max(present_, queue_.least_key());
    return queue_.pop();
  }

  KeyedQueue queue_;
  /// The virtual runtime that every fiber which wanted to run has reached.
  int64_t present_ = 0;
};

constexpr PolicyParameter kParameters[] = {
    {"weight", "X", "how much more time each step of priority earns (default: 1.25)",
     set<FairPolicy, &FairPolicy::weight, parse_factor>},
    {"credit", "DURATION", "the most that a thread saves up while it waits (default: 2ms)",
     set<FairPolicy, &FairPolicy::credit_ns, parse_duration>}};

}  // namespace

constinit const PolicyInfo kFairPolicy{"fair", "least virtual runtime first", create<FairPolicy>, kParameters};

}  // namespace heddle::threading
