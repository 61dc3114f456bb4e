#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/explore/searcher.hpp"
#include "src/explore/subject.hpp"
#include "src/stats/run_record.hpp"

namespace heddle::cli {

struct SearchLimits {
  unsigned processes = 1;
  /// From the first schedule on.
  int64_t duration_ns = INT64_MAX;
};

/// Is given a failing schedule before it is shrunk, which takes long enough to be interrupted.
using KeepBug = std::function<void(runtime::Schedule)>;

/// Searches in child processes, with a line of progress on standard error, and prints races as they are found. Returns
/// the first failing schedule, shrunk and without its command. Adds to `figures`. Throws if the search breaks down.
std::optional<runtime::Schedule> search(Subject& subject, const runtime::SearchSettings& settings,
                                        const SearchLimits& limits, ExploreFigures& figures, const KeepBug& keep);

}  // namespace heddle::cli
