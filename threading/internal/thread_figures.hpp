#pragma once

#include <array>
#include <vector>

#include "threading/statistics.hpp"

namespace heddle::threading {

/// Sums up the times of any number of fibers in bounded memory. Not synchronised.
class ThreadFigures {
 public:
  void add(ThreadTimes times);
  void merge(const ThreadFigures& other);
  void report(ThreadStatistics& statistics) const;

 private:
  void list(ThreadTimes times);

  std::array<Distribution, kActivityCount> times_ns_;
  /// A heap with the least busy on top.
  std::vector<ThreadTimes> busiest_;
  /// The sums in Jain's index, where a fiber's demand is its time running or queued.
  double run_ = 0;
  double demand_ = 0;
  double run_squared_over_demand_ = 0;
};

}  // namespace heddle::threading
