#pragma once

#include <string>
#include <string_view>

#include "threading/statistics.hpp"

namespace heddle::cli {

/// Reads HotSpot's log of safepoints and collections into Heddle's own statistics.
class HotSpotLog {
 public:
  /// The flag that makes HotSpot write such a log to `file`.
  static std::string flag(std::string_view file);

  void add_line(std::string_view line);

  threading::SafepointStatistics safepoints;
  uint64_t collections = 0;

 private:
  int64_t last_end_ns_ = 0;
};

}  // namespace heddle::cli
