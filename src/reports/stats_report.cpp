#include "src/reports/stats_report.hpp"

#include <cstdio>

#include "src/errors.hpp"

namespace heddle::cli {

StatsReport::StatsReport(const std::string& destination) : wants_table_(destination == "-") {
  if (!destination.empty() && !wants_table_) file_.emplace(destination);
}

void StatsReport::write(const RunRecord& record) {
  try {
    if (wants_table_) std::fputs(stats_table(record).c_str(), stderr);
    if (file_) file_->write(stats_json(record));
  } catch (const std::exception& error) {
    print_error(error);
  }
}

}  // namespace heddle::cli
