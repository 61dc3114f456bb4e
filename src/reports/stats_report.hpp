#pragma once

#include <optional>
#include <string>

#include "src/files/output_file.hpp"
#include "src/reports/run_record.hpp"

namespace heddle::cli {

/// What `--stats` asks for: nothing, a table on standard error, or a JSON file.
class StatsReport {
 public:
  /// Throws if `destination` cannot be written.
  explicit StatsReport(const std::string& destination);

  /// Prints a failure and does not throw it, since the program's own exit status must stand.
  void write(const RunRecord& record);

 private:
  bool wants_table_;
  std::optional<OutputFile> file_;
};

}  // namespace heddle::cli
