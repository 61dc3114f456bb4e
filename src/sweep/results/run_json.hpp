#pragma once

#include "src/sweep/results/run.hpp"

namespace heddle::threading {
struct SafepointStatistics;
}

namespace heddle::cli {

constexpr size_t kLongestRun = size_t{4} << 20;

/// A line of a results file, without its end. `run.figures` holds only what was measured from outside the VM; `stats`
/// is the VM's own JSON, or empty. Throws if that is damaged.
std::string format_run(const Run& run, const std::string& stats);

/// Reads such a line, or the JSON of `--stats`. Throws with the cause but not the place.
Run parse_run(std::string_view text);

/// Whether `line` is the start of a run's line, with nothing wrong but its early end.
bool is_cut_short(std::string_view line);

/// The part of `--stats` that can be known of another VM.
std::string foreign_stats(const threading::SafepointStatistics& safepoints, uint64_t collections, int64_t wall_ns);

/// The figures that `--stats` always holds.
Words standard_figures();

}  // namespace heddle::cli
