// The two policies that go by the order in which fibers became ready.

#include "threading/policies/plugin.hpp"

namespace heddle::threading {
namespace {

template <bool (*kGoesFirst)(Readiness)>
class ArrivalOrder final : public SharedQueuePolicy {
 public:
  explicit ArrivalOrder(unsigned /*workers*/) {}

 private:
  void push(Fiber& fiber, Readiness why) override {
    kGoesFirst(why) ? queue_.push_front(fiber) : queue_.push_back(fiber);
  }

  Fiber& pop() override { return *queue_.pop_front(); }

  FiberQueue queue_;
};

bool has_slice_left(Readiness why) { return why == Readiness::Displaced; }

/// A fiber that gives way is the newest too, but must not be chosen again.
bool did_not_give_way(Readiness why) { return why != Readiness::Yielded && why != Readiness::Preempted; }

}  // namespace

constinit const PolicyInfo kFifoPolicy{"fifo", "one queue, oldest first: round robin",
                                       create<ArrivalOrder<has_slice_left>>};

constinit const PolicyInfo kLifoPolicy{"lifo",
                                       "one queue, newest first; a thread that yields or ends its slice is last",
                                       create<ArrivalOrder<did_not_give_way>>};

}  // namespace heddle::threading
