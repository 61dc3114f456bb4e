#include "src/stats/stats_report.hpp"

#include <cstdio>

#include "src/errors.hpp"
#include "src/stats/trace_json.hpp"

namespace heddle::cli {
namespace {

/// One report that fails must not cost the other.
template <typename Write>
void try_to(Write write) {
  try {
    write();
  } catch (const std::exception& error) {
    print_error(error);
  }
}

}  // namespace

StatsReport::StatsReport(const Settings& settings) : wants_table_(settings.stats_path == "-") {
  if (!settings.stats_path.empty() && !wants_table_) file_.emplace(settings.stats_path);
  if (!settings.trace_path.empty()) trace_.emplace(settings.trace_path);
}

void StatsReport::write(const RunRecord& record) {
  if (wants_table_) try_to([&] { std::fputs(stats_table(record).c_str(), stderr); });
  if (file_) try_to([&] { file_->write(stats_json(record)); });
  if (trace_) try_to([&] { trace_->write(trace_json(record.statistics.timeline)); });
}

}  // namespace heddle::cli
