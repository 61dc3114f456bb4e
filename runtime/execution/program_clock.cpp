#include "runtime/execution/program_clock.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/classes/watcher.hpp"

namespace heddle::runtime {
namespace {

/// A seeded run starts on 1 January 2025, UTC.
constexpr int64_t kVirtualEpochNs = 1'735'689'600 * threading::kSecond;
/// Longer waits end then, about 70 years on, which leaves the virtual clock room to run.
constexpr int64_t kLongestVirtualWaitNs = int64_t{1} << 61;

}  // namespace

int64_t program_time_ns() { return watcher != nullptr ? watcher->read_clock() : threading::now_ns(); }

int64_t wall_clock_ns() {
  if (watcher != nullptr) return kVirtualEpochNs + watcher->read_clock();
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

threading::Deadline deadline_after(int64_t duration_ns) {
  if (watcher == nullptr) return threading::Deadline::after(duration_ns);
  return threading::Deadline::at(watcher->read_clock() + std::min(duration_ns, kLongestVirtualWaitNs));
}

}  // namespace heddle::runtime
