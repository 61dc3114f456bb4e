#pragma once

// A seeded run repeats, so the stepper goes backwards by starting again: once to search for the place, and once more to
// stop there. A position is a count of the instructions that the threads have executed.

#include "runtime/stepper/stop_points.hpp"

namespace heddle::runtime {

/// What one process of the stepper leaves for the next. It is never stored.
struct Journal {
  enum class Seek : uint8_t { None, Instructions, Lines, StopPoint, Position };

  Schedule script;
  /// Where the script stops being what happened, if it is the record of an earlier process.
  uint64_t script_end = UINT64_MAX;

  Seek seek = Seek::None;
  /// The last position that a search may find, or the one to stop at.
  uint64_t position = 0;
  /// How many places to go back.
  uint32_t count = 0;
  /// What to say on arrival, on one line.
  std::string remark;

  bool shows_library = false;
  uint32_t last_point = 0;
  std::vector<StopPoint> points;
};

std::string to_text(const Journal& journal);
Journal parse_journal(const std::string& text);

}  // namespace heddle::runtime
