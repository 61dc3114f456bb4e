#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "threading/spin_lock.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {

/// One worker's waits for monitors, by the host's key. There are no more keys than the program has places that lock.
class ContentionTable {
 public:
  using Entries = std::unordered_map<uint64_t, Contention>;

  void record(uint64_t key, int64_t blocked_ns, const std::function<void(Contention&)>& describe);

  /// Any thread may ask.
  void add_to(Entries& sum) const;

  /// For `ThreadStatistics::most_contended`.
  static std::vector<Contention> worst(const Entries& entries);

 private:
  mutable SpinLock lock_;
  Entries entries_;
};

}  // namespace heddle::threading
