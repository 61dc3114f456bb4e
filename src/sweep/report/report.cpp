#include "src/sweep/report/report.hpp"

#include <algorithm>
#include <filesystem>

#include "src/errors.hpp"
#include "src/sweep/report/collection.hpp"
#include "src/sweep/report/formats.hpp"

namespace heddle::cli {
namespace {

bool same_path(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a, error), error);
  return !resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b, error), error);
}

}  // namespace

Report::Report(Words inputs, const std::string& page, const std::string& csv)
    : inputs_(std::move(inputs)), page_path_(page), page_(page) {
  if (!csv.empty()) csv_.emplace(csv);
  if (same_path(page, csv) && page != "/dev/null") fail("'{}' cannot be both the page and the CSV file", page);
  for (const std::string& output : {page, csv}) {
    // As in `heddle report --csv *.jsonl`, where the first of the results would be taken for the output.
    const bool is_data = output.ends_with(".jsonl") || output.ends_with(".json") || output.ends_with(".toml");
    const auto is_output = [&](const std::string& input) { return same_path(input, output); };
    if (is_data || std::ranges::any_of(inputs_, is_output))
      fail("a report would replace '{}'; name another file", output);
  }
}

void Report::write(const View& view) {
  const std::vector<Run> runs = collect_runs(inputs_);
  const Summary summary = summarise(runs, view);
  page_.write(format_page(summary));
  if (csv_) csv_->write(format_csv(runs));
  OutputFile("/dev/stdout").write(format_table(summary));
  std::fprintf(stderr, "heddle: the plots are in '%s'\n", page_path_.c_str());
}

}  // namespace heddle::cli
