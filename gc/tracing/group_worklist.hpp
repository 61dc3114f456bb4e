#pragma once

#include <cstdint>
#include <vector>

#include "gc/host.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

/// The root groups that one trace has reached. Each trace has its own mark, so marks never need clearing.
class GroupWorklist {
 public:
  GroupWorklist();

  bool is_marked(const RootGroup& group) const {
    return __atomic_load_n(&group.last_trace_, __ATOMIC_RELAXED) == trace_;
  }

  /// Any tracing thread may call it.
  void mark(RootGroup& group) {
    if (!is_marked(group)) add(group);
  }

  /// Visits the roots of one marked group, or returns false if none is left.
  bool visit_next(RootVisitor& visitor);

  const std::vector<RootGroup*>& marked() const { return marked_; }

 private:
  void add(RootGroup& group);

  const uint64_t trace_;
  threading::SpinLock lock_;
  std::vector<RootGroup*> marked_;
  size_t visited_ = 0;
};

}  // namespace heddle::gc
