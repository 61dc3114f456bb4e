#pragma once

#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// Reads files and folders of results, giving one run for each job, in the order of the matrix. A good run replaces a
/// failed one. `--stats` files with equal settings count as repetitions. If the inputs are not parts of one sweep, each
/// run gains the axis "file".
std::vector<Run> collect_runs(const Words& paths);

}  // namespace heddle::cli
