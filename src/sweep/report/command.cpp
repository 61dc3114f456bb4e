#include <filesystem>

#include "src/sweep/report/report.hpp"
#include "src/sweep/report/view.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view kClosing =
    R"(  heddle report sweep.jsonl --baseline gc=semispace --figure safepoints.pause_ns.max
  heddle report before.jsonl after.jsonl
  heddle report run1.json run2.json -o runs.html)";

class ReportCommand final : public Command {
 public:
  Syntax syntax() override {
    std::vector<Argument> list = {
        {"FILES", "", "results of sweeps, files from --stats, or folders of either", &inputs_, true},
        {"-o,--html", "FILE", "the page (default: beside a single results file, or report.html)", &page_},
        {"--csv", "FILE", "also write one row for each run", &csv_}};
    for (const Argument& argument : view_syntax(view_)) list.push_back(argument);
    return {list, nullptr, kClosing};
  }

  int run() override {
    std::filesystem::path first = inputs_.front();
    const bool beside = inputs_.size() == 1 && first.extension().string().starts_with(".json") && exists(first);
    if (page_.empty()) page_ = beside ? first.replace_extension(".html") : "report.html";
    Report(inputs_, page_, csv_).write(view_);
    return EXIT_SUCCESS;
  }

 private:
  Words inputs_;
  std::string page_;
  std::string csv_;
  View view_;
};

}  // namespace

HEDDLE_TOOL Command* heddle_tool_report() { return new ReportCommand; }

}  // namespace heddle::cli
