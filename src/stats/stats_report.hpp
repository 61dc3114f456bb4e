#pragma once

#include <optional>

#include "src/files/output_file.hpp"
#include "src/options/settings.hpp"
#include "src/stats/run_record.hpp"

namespace heddle::cli {

/// What `--stats` and `--trace` ask for at exit: a table on standard error or a JSON file, and a timeline.
class StatsReport {
 public:
  /// Throws if a destination cannot be written.
  explicit StatsReport(const Settings& settings);

  /// Prints a failure and does not throw it, since the program's own exit status must stand.
  void write(const RunRecord& record);

 private:
  bool wants_table_;
  std::optional<OutputFile> file_;
  std::optional<OutputFile> trace_;
};

}  // namespace heddle::cli
