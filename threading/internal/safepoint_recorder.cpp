#include "threading/internal/safepoint_recorder.hpp"

#include <algorithm>
#include <functional>
#include <mutex>

namespace heddle::threading {

void SafepointRecorder::add(const SafepointRecord& record, FunctionRef resume) {
  const std::lock_guard guard(lock_);
  resume();
  ++statistics_.count;
  statistics_.utilisation.record_pause(record.requested_ns, record.requested_ns + record.pause_ns);
  statistics_.descheduled += record.last_was_descheduled() ? 1 : 0;
  for (SafepointTimes* times : {&statistics_.all, &statistics_.by_cause[static_cast<size_t>(record.cause)]}) {
    times->time_to_safepoint_ns.record(record.time_to_safepoint_ns);
    times->pause_ns.record(record.pause_ns);
  }
  if (!record.site || !among_slowest(record.time_to_safepoint_ns)) return;

  auto& slowest = statistics_.slowest;
  const auto place = std::ranges::upper_bound(slowest, record.time_to_safepoint_ns, std::greater{},
                                              &SlowSafepoint::time_to_safepoint_ns);
  slowest.insert(place, {record.time_to_safepoint_ns, record.cause, *record.site, record.last_was_descheduled()});
  if (slowest.size() < SafepointStatistics::kSlowestKept) return;
  slowest.resize(SafepointStatistics::kSlowestKept);
  least_of_slowest_ns_.store(slowest.back().time_to_safepoint_ns, std::memory_order_relaxed);
}

SafepointStatistics SafepointRecorder::statistics() const {
  const std::lock_guard guard(lock_);
  return statistics_;
}

}  // namespace heddle::threading
