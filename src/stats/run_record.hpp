#pragma once

#include <cstdint>
#include <string>

#include "runtime/jdk/vm.hpp"

namespace heddle::cli {

/// What the whole process has used.
struct ProcessUsage {
  int64_t wall_ns = 0;
  int64_t cpu_ns = 0;
  uint64_t peak_rss_bytes = 0;
};

/// What `heddle explore` did, over all its processes.
struct ExploreFigures {
  uint64_t schedules = 0;
  uint64_t steps = 0;
  int64_t search_ns = 0;
  uint64_t bugs = 0;
  uint64_t races = 0;
  bool is_complete = false;
};

/// Everything that `--stats` reports.
struct RunRecord {
  const runtime::Options& options;
  const runtime::Program& program;
  const runtime::Statistics& statistics;
  ProcessUsage usage;
  const ExploreFigures* explore = nullptr;
};

/// Valid JSON in UTF-8, whatever bytes the names hold.
std::string stats_json(const RunRecord& run);

/// The same figures for a terminal, with control characters in names escaped.
std::string stats_table(const RunRecord& run);

}  // namespace heddle::cli
