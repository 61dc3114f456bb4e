// The default policy.
//
// A worker runs signalled fibers first, since they have been waiting on the outside world and seldom run long. Next
// comes the fiber that its last one woke, whose data is hot, then new fibers, and then the queue. A run that wakes
// several is no hand-off, so they all queue, and work piles up for them meanwhile. A woken fiber lets
// its own new children go first, or a parent that joins them in turn would wait once for each. The end of a slice
// undoes any unfairness. If it finds a woken fiber waiting, wakers give way at once for a while, since they may be
// ones that never park.
//
// Stealing is patient: a thief takes only fibers that it already saw waiting on its previous attempt. A chain of
// hand-offs thus stays on one core, where each step costs less than moving a cache line would.

#include <algorithm>
#include <utility>
#include <vector>

#include "threading/policies/plugin.hpp"
#include "threading/policies/steal_queues.hpp"
#include "threading/random.hpp"

namespace heddle::threading {
namespace {

/// For one slice. Each costs two more switches, and may break up a batch of work, so the larger number is only for a
/// worker that has hardly switched since the last of them.
constexpr int kLeastGivingWay = 16;
constexpr int kMostGivingWay = 384;
constexpr unsigned kFewRuns = 16;

enum class Victim : uint8_t { Round, Random, Busiest };

Victim parse_victim(std::string_view text) {
  return choose<Victim>(text, "victim choice",
                        {{"round", Victim::Round}, {"random", Victim::Random}, {"busiest", Victim::Busiest}});
}

unsigned parse_batch(std::string_view text) { return parse_count(text, 1, 1U << 16); }

/// A worker as a thief last saw it.
struct Sample {
  Mark run_next = 0;
  Mark queues = 0;
  Mark newcomers = 0;
};

struct alignas(kCacheLine) Local {
  [[nodiscard]] int64_t size() const { return queues.size() + newcomers.size(); }

  void adopt(FiberQueue batch) {
    while (Fiber* fiber = batch.pop_front()) queues.push(RunQueues::kOrdinary, *fiber);
  }

  void queue_run_next() {
    if (Fiber* fiber = run_next.take()) queues.push(RunQueues::kOrdinary, *fiber);
  }

  void queue_all() {
    while (Fiber* fiber = newcomers.pop(nullptr)) queues.push(RunQueues::kOrdinary, *fiber);
    queue_run_next();
  }

  RunNext run_next;
  RunQueues queues;
  Newcomers newcomers;

  // The rest is private to the worker.
  const Fiber* running = nullptr;
  /// By the fiber that is running.
  const Fiber* last_woken = nullptr;
  bool may_have_signalled = false;
  bool ran_signalled = false;
  bool ran_queued = false;
  bool last_was_queued = false;
  /// Set for one slice after signalled fibers took up a whole one.
  bool queue_first = false;
  /// How many more wakers give way to the fiber that they wake, and the one that has yet to go on after that.
  int giving_way = 0;
  const Fiber* gave_way = nullptr;
  /// Since the slice began or a waker last gave way.
  unsigned runs = 0;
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
    if (uses_run_next && why == Readiness::Woken && try_to_run_next(worker, fiber)) return;
    if (why == Readiness::Displaced && local.gave_way == &fiber) return local.queues.push_front(fiber);
    if (uses_run_next && why == Readiness::Spawned) return local.newcomers.add(fiber, local.running);
    local.may_have_signalled |= why == Readiness::Signalled;
    local.queues.push(why == Readiness::Signalled ? RunQueues::kSignalled : RunQueues::kOrdinary, fiber);
  }

  Fiber* next(unsigned worker) override {
    Local& local = locals_[worker];
    local.last_woken = nullptr;
    ++local.runs;
    Fiber* fiber = take_own(local);
    if (fiber != nullptr) local.running = fiber;
    if (fiber == local.gave_way) local.gave_way = nullptr;
    return fiber;
  }

  Fiber* steal(unsigned worker) override {
    Local& thief = locals_[worker];
    for (size_t tried = 1; tried < locals_.size(); ++tried) {
      const unsigned index = next_victim(worker);
      Local& victim = locals_[index];
      const Sample now{victim.run_next.mark(), victim.queues.mark(), victim.newcomers.mark()};
      const Sample before = std::exchange(thief.samples[index], now);
      if (victim.queues.has_waited_since(before.queues)) {
        thief.adopt(victim.queues.take_oldest(half_of(victim.queues.size() + 1)));
      } else if (now.newcomers == before.newcomers && victim.newcomers.size() != 0) {
        thief.adopt(victim.newcomers.take_oldest(half_of(victim.newcomers.size() + 1)));
      } else if (now.run_next == before.run_next) {
        if (Fiber* fiber = victim.run_next.take()) thief.queues.push(RunQueues::kOrdinary, *fiber);
      }
      if (Fiber* fiber = next(worker)) return fiber;
    }
    return nullptr;
  }

  void end_slice(unsigned worker) override {
    Local& local = locals_[worker];
    if (local.last_woken != nullptr && has_ready(worker)) {
      local.giving_way = local.runs <= kFewRuns ? kMostGivingWay : kLeastGivingWay;
    }
    local.runs = 0;
    local.gave_way = nullptr;
    local.queue_all();
    local.queue_first = local.ran_signalled && !local.ran_queued;
    local.ran_signalled = false;
    // A fiber that was chosen just before this call runs on into the new slice.
    local.ran_queued = local.last_was_queued;
    if (locals_.size() == 1) return;
    // Busy workers never steal, so this is what gives fibers on a crowded worker their share.
    Local& other = locals_[next_victim(worker)];
    local.adopt(other.queues.take_oldest(half_of(other.queues.size() - local.queues.size())));
  }

  void withdraw(unsigned worker, unsigned partner) override {
    locals_[worker].queue_all();
    locals_[worker].queues.pass_to(locals_[partner].queues);
  }

  [[nodiscard]] bool has_ready(unsigned worker) const override {
    const Local& local = locals_[worker];
    return local.run_next.peek() != nullptr || local.size() > 0;
  }

  Victim victim_choice = Victim::Round;
  /// Bounds the time for which a thief holds its victim's lock.
  int64_t largest_batch = 64;
  bool uses_run_next = true;

 private:
  bool try_to_run_next(unsigned worker, Fiber& fiber) {
    Local& local = locals_[worker];
    if (const Fiber* first = std::exchange(local.last_woken, &fiber)) {
      if (local.run_next.peek() == first) local.queue_run_next();
      return false;
    }
    if (!local.run_next.try_fill(fiber)) return false;
    if (local.giving_way != 0 && local.gave_way == nullptr) {
      --local.giving_way;
      local.runs = 0;
      local.gave_way = local.running;
      preempt(worker);
    }
    return true;
  }

  static Fiber* take_own(Local& local) {
    local.last_was_queued = false;
    if (local.may_have_signalled && !local.queue_first) {
      if (Fiber* fiber = take_signalled(local)) return fiber;
    }
    if (local.newcomers.size() != 0) {
      if (Fiber* fiber = local.newcomers.pop(local.run_next.peek())) return fiber;
    }
    if (Fiber* fiber = local.run_next.take()) return fiber;
    local.ran_queued = local.last_was_queued = true;
    if (Fiber* fiber = local.queues.pop(RunQueues::kOrdinary)) return fiber;
    if (Fiber* fiber = take_signalled(local)) return fiber;
    // A thief may have emptied the slot that held these back.
    return local.newcomers.size() != 0 ? local.newcomers.pop(nullptr) : nullptr;
  }

  static Fiber* take_signalled(Local& local) {
    Fiber* fiber = local.queues.pop(RunQueues::kSignalled);
    local.may_have_signalled = fiber != nullptr;
    local.ran_signalled |= fiber != nullptr;
    return fiber;
  }

  [[nodiscard]] int64_t half_of(int64_t count) const { return std::min(count / 2, largest_batch); }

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
    {"run-next", "true|false", "a woken or new thread runs next on the same worker (default: true)",
     set<StealPolicy, &StealPolicy::uses_run_next, parse_bool>}};

}  // namespace

constinit const PolicyInfo kStealPolicy{"steal", "a queue for each worker, and work stealing", create<StealPolicy>,
                                        kParameters};

}  // namespace heddle::threading
