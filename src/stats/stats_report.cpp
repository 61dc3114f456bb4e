#include "src/stats/stats_report.hpp"

#include <cstdio>

#include "src/errors.hpp"
#include "src/stats/trace_json.hpp"

namespace heddle::cli {
namespace {

/// One report that fails must not cost the other.
template <typename Write>
bool try_to(Write write) {
  try {
    write();
    return true;
  } catch (const std::exception& error) {
    print_error(error);
    return false;
  }
}

}  // namespace

StatsReport::StatsReport(const Settings& settings) : wants_table_(settings.stats_path == "-") {
  if (!settings.stats_path.empty() && !wants_table_) file_.emplace(settings.stats_path);
  if (!settings.trace_path.empty()) trace_.emplace(settings.trace_path);
}

void StatsReport::write(const RunRecord& record) {
  // The table keeps the figures of a run whose file cannot be written.
  const bool is_lost = file_ && !try_to([&] { file_->write(stats_json(record)); });
  if (wants_table_ || is_lost) try_to([&] { std::fputs(stats_table(record).c_str(), stderr); });
  const auto timeline = [&](const Append& append) { write_trace(record.statistics.timeline, append); };
  if (trace_) try_to([&] { trace_->write_pieces(timeline); });
}

}  // namespace heddle::cli
