#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "threading/config.hpp"
#include "threading/spin_lock.hpp"
#include "threading/timeline.hpp"

namespace heddle::threading {

/// The events that concern all workers: safepoints, and the sizes that are sampled in them. Any thread may call any
/// method.
class PauseLog {
 public:
  explicit PauseLog(const Config& config);

  /// Safepoints come in order.
  void add(const SafepointRecord& record);
  void add(const Timeline::Sample& sample);

  void copy_to(Timeline& timeline) const;

 private:
  template <class Entry>
  void keep(std::deque<Entry>& entries, const Entry& entry, size_t limit);

  const size_t kept_;
  mutable SpinLock lock_;
  std::deque<SafepointRecord> safepoints_;
  std::deque<Timeline::Sample> samples_;
  uint64_t dropped_ = 0;
};

}  // namespace heddle::threading
