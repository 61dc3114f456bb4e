#pragma once

#include "src/stats/run_record.hpp"

namespace heddle::cli {

/// Measures the process from the meter's construction on.
class UsageMeter {
 public:
  UsageMeter();
  ProcessUsage read() const;

 private:
  int64_t wall_start_ns_;
  int64_t cpu_start_ns_;
};

}  // namespace heddle::cli
