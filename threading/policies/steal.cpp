// The default policy.
//
// A worker runs signalled fibers first, since they have been waiting on the outside world and seldom run long. Next
// comes the fiber that its last one woke, whose data is hot, and then the queue. The end of a slice undoes any
// unfairness.
//
// Stealing is patient: a thief takes only fibers that it already saw waiting on its previous attempt. A chain of
// hand-offs thus stays on one core, where each step costs less than moving a cache line would.

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "threading/internal/os.hpp"
#include "threading/policies/plugin.hpp"
#include "threading/random.hpp"

namespace heddle::threading {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

enum class Victim : uint8_t { Round, Random, Busiest };

Victim parse_victim(std::string_view text) {
  return choose<Victim>(text, "victim choice",
                        {{"round", Victim::Round}, {"random", Victim::Random}, {"busiest", Victim::Busiest}});
}

unsigned parse_batch(std::string_view text) { return parse_count(text, 1, 1U << 16); }

/// A worker's counters as a thief last saw them.
struct Sample {
  int64_t pushed = 0;
  int64_t run_next_fills = 0;
};

struct alignas(kCacheLine) Local {
  [[nodiscard]] int64_t size() const { return pushed.load(kRelaxed) - taken.load(kRelaxed); }

  void push(FiberQueue& list, Fiber& fiber) {
    const std::lock_guard guard(lock);
    list.push_back(fiber);
    add_unshared(pushed, 1);
  }

  Fiber* pop(FiberQueue& list) {
    if (size() == 0) return nullptr;
    const std::lock_guard guard(lock);
    Fiber* fiber = list.pop_front();
    if (fiber != nullptr) add_unshared(taken, 1);
    return fiber;
  }

  Fiber* take_run_next() {
    return run_next.load(kRelaxed) == nullptr ? nullptr : run_next.exchange(nullptr, std::memory_order_acquire);
  }

  /// Only its own worker fills it.
  std::atomic<Fiber*> run_next{nullptr};
  std::atomic<int64_t> run_next_fills{0};

  SpinLock lock;
  FiberQueue signalled;
  FiberQueue queue;
  /// They count over both lists.
  std::atomic<int64_t> pushed{0};
  std::atomic<int64_t> taken{0};

  // The rest is private to the worker.
  bool may_have_signalled = false;
  bool ran_signalled = false;
  bool ran_queued = false;
  /// Set for one slice after signalled fibers took up a whole one.
  bool queue_first = false;
  size_t last_victim = 0;
  Random random{0};
  std::vector<Sample> samples;
};

class StealPolicy final : public Policy {
 public:
  explicit StealPolicy(unsigned workers) : locals_(workers) {
    for (unsigned worker = 0; worker < workers; ++worker) {
      locals_[worker].samples.resize(workers);
      locals_[worker].random = Random(worker);
    }
  }

  void ready(unsigned worker, Fiber& fiber, Readiness why) override {
    Local& local = locals_[worker];
    if (uses_run_next && (why == Readiness::Woken || why == Readiness::Spawned) &&
        local.run_next.load(kRelaxed) == nullptr) {
      add_unshared(local.run_next_fills, 1);
      local.run_next.store(&fiber, std::memory_order_release);
    } else if (why == Readiness::Signalled) {
      local.may_have_signalled = true;
      local.push(local.signalled, fiber);
    } else {
      local.push(local.queue, fiber);
    }
  }

  Fiber* next(unsigned worker) override {
    Local& local = locals_[worker];
    if (local.may_have_signalled && !local.queue_first) {
      if (Fiber* fiber = next_signalled(local)) return fiber;
    }
    if (Fiber* fiber = local.take_run_next()) return fiber;
    local.ran_queued = true;
    if (Fiber* fiber = local.pop(local.queue)) return fiber;
    return next_signalled(local);
  }

  Fiber* steal(unsigned worker) override {
    Local& thief = locals_[worker];
    for (size_t tried = 1; tried < locals_.size(); ++tried) {
      const unsigned index = next_victim(worker);
      Local& victim = locals_[index];
      const Sample now{victim.pushed.load(kRelaxed), victim.run_next_fills.load(kRelaxed)};
      const Sample before = std::exchange(thief.samples[index], now);
      if (victim.taken.load(kRelaxed) < before.pushed) {
        transfer(victim, thief, (victim.size() + 1) / 2);
        if (Fiber* fiber = next(worker)) return fiber;
      }
      if (now.run_next_fills == before.run_next_fills) {
        if (Fiber* fiber = victim.take_run_next()) return fiber;
      }
    }
    return nullptr;
  }

  void end_slice(unsigned worker) override {
    Local& local = locals_[worker];
    if (Fiber* fiber = local.take_run_next()) local.push(local.queue, *fiber);
    local.queue_first = local.ran_signalled && !local.ran_queued;
    local.ran_signalled = local.ran_queued = false;
    if (locals_.size() == 1) return;
    // Busy workers never steal, so this is what gives fibers on a crowded worker their share.
    Local& other = locals_[next_victim(worker)];
    transfer(other, local, (other.size() - local.size()) / 2);
  }

  [[nodiscard]] bool has_ready(unsigned worker) const override {
    const Local& local = locals_[worker];
    return local.run_next.load(kRelaxed) != nullptr || local.size() > 0;
  }

  Victim victim_choice = Victim::Round;
  /// Bounds the time for which a thief holds its victim's lock.
  int64_t largest_batch = 64;
  bool uses_run_next = true;

 private:
  static Fiber* next_signalled(Local& local) {
    Fiber* fiber = local.pop(local.signalled);
    local.may_have_signalled = fiber != nullptr;
    local.ran_signalled |= fiber != nullptr;
    return fiber;
  }

  /// Moves up to `count` of the fibers that have waited longest.
  void transfer(Local& from, Local& to, int64_t count) const {
    if (count <= 0) return;
    FiberQueue batch;
    {
      const std::lock_guard guard(from.lock);
      count = std::min({count, from.size(), largest_batch});
      for (int64_t moved = 0; moved < count; ++moved) {
        batch.push_back(*(from.signalled.empty() ? from.queue : from.signalled).pop_front());
      }
      add_unshared(from.taken, count);
    }
    while (Fiber* fiber = batch.pop_front()) to.push(to.queue, *fiber);
  }

  /// Another worker. Equally busy ones take turns, or a fiber in a run-next slot could be overlooked for good.
  unsigned next_victim(unsigned worker) {
    Local& local = locals_[worker];
    const size_t others = locals_.size() - 1;
    const auto index_at = [&](size_t turn) { return (worker + 1 + turn % others) % locals_.size(); };
    const size_t turn = victim_choice == Victim::Random ? local.random.below(others) : local.last_victim++;
    size_t chosen = index_at(turn);
    for (size_t step = 1; victim_choice == Victim::Busiest && step < others; ++step) {
      if (locals_[index_at(turn + step)].size() > locals_[chosen].size()) chosen = index_at(turn + step);
    }
    return chosen;
  }

  std::vector<Local> locals_;
};

constexpr PolicyParameter kParameters[] = {
    {"victim", "round|random|busiest", "the worker to steal from (default: round, each in turn)",
     set<StealPolicy, &StealPolicy::victim_choice, parse_victim>},
    {"batch", "N", "the most threads that one steal takes, of half the queue (default: 64)",
     set<StealPolicy, &StealPolicy::largest_batch, parse_batch>},
    {"run-next", "true|false", "a woken thread runs next on its waker's worker (default: true)",
     set<StealPolicy, &StealPolicy::uses_run_next, parse_bool>}};

}  // namespace

constinit const PolicyInfo kStealPolicy{"steal", "a queue for each worker, and work stealing", create<StealPolicy>,
                                        kParameters};

}  // namespace heddle::threading
