// Strict priorities, with round robin among equals.
//
// Inheritance changes no fiber's priority, so there is nothing to undo. A fiber that parks on a monitor stays listed
// as a donor, and when its turn would have come, the ready fiber at the end of its chain of owners runs in its place.
//
// Every fiber passes through `stopped`, and so takes the lock, before it can be freed, and a donor takes it before it
// can leave its monitor. That makes the chain safe to follow with the lock held.

#include <algorithm>
#include <array>
#include <climits>
#include <deque>
#include <vector>

#include "threading/monitor.hpp"
#include "threading/policies/plugin.hpp"

namespace heddle::threading {
namespace {

constexpr int kHighest = 10;
/// Ends the walk round a deadlock.
constexpr int kLongestChain = 32;

int priority_of(const Fiber* fiber) { return std::clamp(fiber->priority(), 0, kHighest); }

class PriorityPolicy final : public SharedQueuePolicy {
 public:
  explicit PriorityPolicy(unsigned workers) : running_(workers, kFree) {}

  [[nodiscard]] Interests interests() const override { return {.runs = true, .waiters = true}; }

  void started(unsigned worker, Fiber& fiber) override {
    const std::lock_guard guard(lock_);
    withdraw_donor(fiber);
    running_[worker] = standing_of(fiber).level;
    preempt_lowest();
  }

  void stopped(unsigned worker, Fiber& fiber, Stop why, int64_t /*ran_ns*/) override {
    const std::lock_guard guard(lock_);
    running_[worker] = kFree;
    if (!inherits || why != Stop::Parked || fiber.wait().monitor == nullptr) return;
    std::vector<Fiber*>& donors = levels_[priority_of(&fiber)].donors;
    standing_of(fiber) = {Place::Donor, priority_of(&fiber), donors.size()};
    donors.push_back(&fiber);
  }

  size_t choose_waiter(unsigned /*worker*/, std::span<Fiber* const> waiters) override {
    return std::ranges::max_element(waiters, {}, priority_of) - waiters.begin();
  }

  bool inherits = false;

 private:
  /// In `running_`: the worker will take a ready fiber by itself.
  static constexpr int kFree = INT_MIN;

  enum class Place : uint8_t { Elsewhere, Ready, Donor };

  struct Standing {
    Place place;
    /// Where it is listed, or the priority at which it was chosen.
    int level;
    size_t donor_slot;
  };

  struct Level {
    std::deque<Fiber*> ready;
    std::vector<Fiber*> donors;
  };

  static Standing& standing_of(Fiber& fiber) { return fiber.policy_state<Standing>(); }

  void push(Fiber& fiber, Readiness why) override {
    withdraw_donor(fiber);
    const int level = priority_of(&fiber);
    standing_of(fiber) = {Place::Ready, level, 0};
    std::deque<Fiber*>& ready = levels_[level].ready;
    why == Readiness::Displaced ? ready.push_front(&fiber) : ready.push_back(&fiber);
    preempt_lowest();
  }

  Fiber& pop() override {
    const int best = best_ready_level();
    for (int level = kHighest; level > best; --level) {
      for (Fiber* donor : levels_[level].donors) {
        if (Fiber* blocker = ready_blocker_of(donor)) return take(*blocker, level);
      }
    }
    return take(*levels_[best].ready.front(), best);
  }

  Fiber& take(Fiber& fiber, int level) {
    std::deque<Fiber*>& ready = levels_[standing_of(fiber).level].ready;
    ready.erase(std::ranges::find(ready, &fiber));
    standing_of(fiber) = {Place::Elsewhere, level, 0};
    return fiber;
  }

  static Fiber* ready_blocker_of(Fiber* fiber) {
    for (int length = 0; length < kLongestChain && standing_of(*fiber).place == Place::Donor; ++length) {
      const WaitRecord wait = fiber->wait();
      fiber = wait.reason != WaitReason::Notification ? wait.monitor->owner_or_successor() : nullptr;
      if (fiber == nullptr) return nullptr;
    }
    return standing_of(*fiber).place == Place::Ready ? fiber : nullptr;
  }

  void withdraw_donor(Fiber& fiber) {
    Standing& standing = standing_of(fiber);
    if (standing.place != Place::Donor) return;
    std::vector<Fiber*>& donors = levels_[standing.level].donors;
    standing_of(*donors.back()).donor_slot = standing.donor_slot;
    donors[standing.donor_slot] = donors.back();
    donors.pop_back();
    standing.place = Place::Elsewhere;
  }

  /// Below zero if no fiber is ready.
  [[nodiscard]] int best_ready_level() const {
    int level = kHighest;
    while (level >= 0 && levels_[level].ready.empty()) --level;
    return level;
  }

  void preempt_lowest() {
    const auto lowest = std::ranges::min_element(running_);
    if (*lowest != kFree && *lowest < best_ready_level()) preempt(lowest - running_.begin());
  }

  std::array<Level, kHighest + 1> levels_;
  /// The priority of each worker's fiber.
  std::vector<int> running_;
};

constexpr PolicyParameter kParameters[] = {
    {"inherit", "true|false", "a monitor's owner runs at the priority of those it blocks (default: false)",
     set<PriorityPolicy, &PriorityPolicy::inherits, parse_bool>}};

}  // namespace

constinit const PolicyInfo kPriorityPolicy{"priority", "highest Java priority first, preempting lower ones",
                                           create<PriorityPolicy>, kParameters};

}  // namespace heddle::threading
