#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "threading/events.hpp"
#include "threading/safepoint_record.hpp"

namespace heddle::threading {

/// The latest events of a run. All times are on the clock of `now_ns`, and no span reaches into a gap.
struct Timeline {
  /// A time of which the workers' events were dropped.
  struct Gap {
    int64_t begin_ns;
    int64_t end_ns;
  };

  struct Sample {
    const char* name;
    int64_t time_ns;
    uint64_t bytes;
  };

  int64_t begin_ns = 0;
  int64_t end_ns = 0;
  /// Each worker's events, oldest first.
  std::vector<std::vector<Event>> workers;
  /// At least those of the fibers in the events.
  std::unordered_map<uint64_t, std::string> names;
  /// These three are oldest first. Safepoints and samples are kept through gaps.
  std::vector<Gap> gaps;
  std::deque<SafepointRecord> safepoints;
  std::deque<Sample> samples;
  uint64_t dropped_events = 0;
};

}  // namespace heddle::threading
