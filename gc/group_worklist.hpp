#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "gc/host.hpp"

namespace heddle::gc {

/// The root groups that one trace has reached. Each trace has its own mark, so marks never need clearing.
class GroupWorklist {
 public:
  bool is_marked(const RootGroup& group) const { return group.last_trace_ == trace_; }

  void mark(RootGroup& group) {
    if (is_marked(group)) return;
    group.last_trace_ = trace_;
    unvisited_.push_back(&group);
  }

  /// Visits the roots of one marked group, or returns false if none is left.
  bool visit_next(RootVisitor& visitor) {
    if (unvisited_.empty()) return false;
    RootGroup* group = unvisited_.back();
    unvisited_.pop_back();
    group->visit_roots(visitor);
    return true;
  }

 private:
  static inline std::atomic<uint64_t> traces_{0};

  const uint64_t trace_ = ++traces_;
  std::vector<RootGroup*> unvisited_;
};

}  // namespace heddle::gc
