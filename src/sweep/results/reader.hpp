#pragma once

#include <functional>

#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// Is given each run with its JSON. What it throws is reported with the run's place.
using RunVisitor = std::function<void(Run run, std::string_view json)>;

/// `path` itself or, for a folder, its .jsonl and .json files in order.
Words results_files(const std::string& path);

/// Reads a results file or a `--stats` file, in the memory of one run. Throws with the line if it is damaged. A last
/// line that a crash cut short is passed over with a note; returns its length, or 0.
size_t read_runs(const std::string& path, const RunVisitor& visit);

}  // namespace heddle::cli
