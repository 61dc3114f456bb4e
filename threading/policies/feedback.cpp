// A multi-level feedback queue. A fiber starts at level 0 and sinks a level whenever it has used up that level's
// allowance, in however many runs, so giving way just in time gains nothing. A periodic boost ends starvation.

#include <algorithm>
#include <array>

#include "threading/policies/plugin.hpp"

namespace heddle::threading {
namespace {

constexpr unsigned kMostLevels = 16;

unsigned parse_levels(std::string_view text) { return parse_count(text, 1, kMostLevels); }

class FeedbackPolicy final : public SharedQueuePolicy {
 public:
  explicit FeedbackPolicy(unsigned workers) : workers_(workers) {}

  [[nodiscard]] Interests interests() const override { return {.runs = true}; }

  void stopped(unsigned /*worker*/, Fiber& fiber, Stop /*why*/, int64_t ran_ns) override {
    const std::lock_guard guard(lock_);
    standing_of(fiber).used_ns += ran_ns;
    since_boost_ns_ += ran_ns;
    if (since_boost_ns_ / workers_ >= boost_ns) boost();
  }

  unsigned levels = 4;
  int64_t quantum_ns = 2 * kMillisecond;
  int64_t boost_ns = 100 * kMillisecond;

 private:
  struct Standing {
    int64_t used_ns;
    uint32_t level;
    /// The rest is void unless this is the latest boost.
    uint32_t boost;
  };

  Standing& standing_of(Fiber& fiber) const {
    auto& standing = fiber.policy_state<Standing>();
    if (standing.boost != boosts_) standing = {0, 0, boosts_};
    return standing;
  }

  void boost() {
    since_boost_ns_ = 0;
    ++boosts_;
    for (unsigned level = 1; level < levels; ++level) queues_[0].append(queues_[level]);
  }

  void push(Fiber& fiber, Readiness why) override {
    Standing& standing = standing_of(fiber);
    const bool used_up = standing.used_ns >> standing.level >= quantum_ns;
    if (used_up) standing = {0, std::min(standing.level + 1, levels - 1), boosts_};
    // No use at all means that a boost has just ended its turn.
    const bool goes_on = standing.used_ns != 0 && (why == Readiness::Preempted || why == Readiness::Displaced);
    goes_on ? queues_[standing.level].push_front(fiber) : queues_[standing.level].push_back(fiber);
  }

  Fiber& pop() override { return *std::ranges::find_if_not(queues_, &FiberQueue::empty)->pop_front(); }

  const unsigned workers_;
  std::array<FiberQueue, kMostLevels> queues_;
  int64_t since_boost_ns_ = 0;
  uint32_t boosts_ = 0;
};

constexpr PolicyParameter kParameters[] = {
    {"levels", "N", "the number of queues (default: 4)", set<FeedbackPolicy, &FeedbackPolicy::levels, parse_levels>},
    {"quantum", "DURATION", "a thread's time at the top level, doubled at each below (default: 2ms)",
     set<FeedbackPolicy, &FeedbackPolicy::quantum_ns, parse_duration>},
    {"boost", "DURATION", "the busy time after which all return to the top (default: 100ms)",
     set<FeedbackPolicy, &FeedbackPolicy::boost_ns, parse_duration>}};

}  // namespace

constinit const PolicyInfo kFeedbackPolicy{
    "feedback", "multi-level feedback: threads that compute sink, and run longer", create<FeedbackPolicy>, kParameters};

}  // namespace heddle::threading
