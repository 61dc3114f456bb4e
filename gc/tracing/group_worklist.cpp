#include "gc/tracing/group_worklist.hpp"

#include <atomic>
#include <mutex>

namespace heddle::gc {
namespace {

constinit std::atomic<uint64_t> traces = 0;

}  // namespace

GroupWorklist::GroupWorklist() : trace_(++traces) {}

void GroupWorklist::add(RootGroup& group) {
  const std::lock_guard guard(lock_);
  if (__atomic_exchange_n(&group.last_trace_, trace_, __ATOMIC_RELAXED) != trace_) marked_.push_back(&group);
}

bool GroupWorklist::visit_next(RootVisitor& visitor) {
  if (visited_ == marked_.size()) return false;
  marked_[visited_++]->visit_roots(visitor);
  return true;
}

}  // namespace heddle::gc
