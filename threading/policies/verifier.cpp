#include "threading/policies/verifier.hpp"

#include <mutex>
#include <shared_mutex>
#include <unordered_set>
#include <utility>

#include "threading/internal/os.hpp"

namespace heddle::threading {
namespace {

/// Calls still overlap, so that the policy's own races show.
class Verifier final : public Policy {
 public:
  Verifier(std::unique_ptr<Policy> policy, unsigned workers) : policy_(std::move(policy)), workers_(workers) {
    policy_->preempt = [this](unsigned worker) { preempt(worker); };
  }

  void ready(unsigned worker, Fiber& fiber, Readiness why) override {
    const std::shared_lock moving(moves_);
    {
      const std::lock_guard guard(mutex_);
      if (!ready_.insert(&fiber).second) fatal("a fiber was made ready twice");
    }
    policy_->ready(worker, fiber, why);
  }

  Fiber* next(unsigned worker) override {
    Fiber* fiber = take(&Policy::next, worker);
    if (fiber == nullptr) check_none_lost();
    return fiber;
  }

  Fiber* steal(unsigned worker) override { return take(&Policy::steal, worker); }

  void end_slice(unsigned worker) override {
    const std::shared_lock moving(moves_);
    policy_->end_slice(worker);
  }

  void withdraw(unsigned worker, unsigned partner) override {
    const std::shared_lock moving(moves_);
    policy_->withdraw(worker, partner);
  }

  [[nodiscard]] bool has_ready(unsigned worker) const override { return policy_->has_ready(worker); }
  [[nodiscard]] Interests interests() const override { return policy_->interests(); }

  void started(unsigned worker, Fiber& fiber) override {
    const std::shared_lock moving(moves_);
    policy_->started(worker, fiber);
  }

  void stopped(unsigned worker, Fiber& fiber, Stop why, int64_t ran_ns) override {
    const std::shared_lock moving(moves_);
    policy_->stopped(worker, fiber, why, ran_ns);
  }

  size_t choose_waiter(unsigned worker, std::span<Fiber* const> waiters) override {
    return policy_->choose_waiter(worker, waiters);
  }

 private:
  Fiber* take(Fiber* (Policy::*method)(unsigned), unsigned worker) {
    const std::shared_lock moving(moves_);
    Fiber* fiber = (*policy_.*method)(worker);
    const std::lock_guard guard(mutex_);
    if (fiber != nullptr && ready_.erase(fiber) == 0) fatal("the policy chose a fiber that is not ready");
    return fiber;
  }

  /// Only while no call is under way, since a fiber may be between two queues during one.
  void check_none_lost() {
    const std::unique_lock still(moves_, std::try_to_lock);
    if (!still || ready_.empty()) return;
    for (unsigned worker = 0; worker < workers_; ++worker) {
      if (policy_->has_ready(worker)) return;
    }
    fatal("the policy lost a ready fiber");
  }

  const std::unique_ptr<Policy> policy_;
  const unsigned workers_;
  std::shared_mutex moves_;
  std::mutex mutex_;
  std::unordered_set<Fiber*> ready_;
};

}  // namespace

std::unique_ptr<Policy> verified(std::unique_ptr<Policy> policy, unsigned workers) {
  return std::make_unique<Verifier>(std::move(policy), workers);
}

}  // namespace heddle::threading
