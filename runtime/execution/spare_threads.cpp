#include "runtime/execution/spare_threads.hpp"

#include <utility>
#include <vector>

#include "runtime/execution/vm_state.hpp"
#include "threading/reuse.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

/// Looking at the other workers takes their cache lines, so it is done for a batch of threads at a time.
constexpr size_t kBatch = 32;
/// These start without a charge to the heap, so their number bounds what that adds to the next pause.
constexpr size_t kKeptOverCollections = 1024;

/// A thread moves from `ended` through `in_grace` to `reusable`.
struct alignas(threading::kCacheLine) Pool {
  void advance(Thread& self) {
    if (in_grace.empty()) {
      if (ended.size() < kBatch) return;
      in_grace.swap(ended);
      grace.begin(self);
    } else if (++asked % kBatch != 0) {
      return;
    }
    if (grace.has_ended(self)) make_reusable(in_grace);
  }

  /// The latest to end are the hottest, and go on top.
  void make_reusable(std::vector<Thread*>& threads) {
    reusable.insert(reusable.end(), threads.begin(), threads.end());
    threads.clear();
  }

  std::vector<Thread*> ended;
  std::vector<Thread*> in_grace;
  std::vector<Thread*> reusable;
  threading::GracePeriod grace;
  size_t asked = 0;
};

/// One for each worker. Never destroyed: fibers run while the process exits.
std::vector<Pool>& pools() {
  static auto& all = *new std::vector<Pool>(vm.scheduler->config().workers);
  return all;
}

}  // namespace

void discard_thread(Thread& ended, unsigned worker) { pools()[worker].ended.push_back(&ended); }

Thread* reuse_thread(Thread& parent, Thread::Body body) {
  Pool& pool = pools()[parent.worker().index()];
  pool.advance(parent);
  if (pool.reusable.empty()) return nullptr;
  Thread& spare = *pool.reusable.back();
  pool.reusable.pop_back();
  return &threading::renew(spare, body);
}

void free_spare_threads() {
  for (Pool& pool : pools()) {
    for (std::vector<Thread*>* threads : {&pool.ended, &pool.in_grace}) {
      pool.make_reusable(*threads);
      threads->shrink_to_fit();
    }
    for (; pool.reusable.size() > kKeptOverCollections; pool.reusable.pop_back()) delete pool.reusable.back();
    pool.reusable.shrink_to_fit();
  }
}

}  // namespace heddle::runtime
