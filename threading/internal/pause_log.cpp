#include "threading/internal/pause_log.hpp"

#include <mutex>

namespace heddle::threading {
namespace {

/// With its phases and arrivals, a safepoint takes the room of about this many events.
constexpr size_t kEventsPerSafepoint = 16;
constexpr size_t kSamplesPerSafepoint = 4;

}  // namespace

PauseLog::PauseLog(const Config& config) : kept_(config.timeline_events / kEventsPerSafepoint) {}

template <class Entry>
void PauseLog::keep(std::deque<Entry>& entries, const Entry& entry, size_t limit) {
  if (limit == 0) return;
  entries.push_back(entry);
  for (; entries.size() > limit; ++dropped_) entries.pop_front();
}

void PauseLog::add(const SafepointRecord& record) {
  const std::lock_guard guard(lock_);
  keep(safepoints_, record, kept_);
}

void PauseLog::add(const Timeline::Sample& sample) {
  const std::lock_guard guard(lock_);
  keep(samples_, sample, kept_ * kSamplesPerSafepoint);
}

void PauseLog::copy_to(Timeline& timeline) const {
  const std::lock_guard guard(lock_);
  timeline.safepoints = safepoints_;
  timeline.samples = samples_;
  timeline.dropped_events += dropped_;
}

}  // namespace heddle::threading
