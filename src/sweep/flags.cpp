#include "src/sweep/flags.hpp"

#include <algorithm>

#include "src/errors.hpp"
#include "src/sweep/matrix.hpp"
#include "src/sweep/report/view.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view kClosing = R"(A LIST has commas between its values, and its option may be repeated.

  heddle sweep --workers 1,2,4 --heap 64m,1g --hotspot -cp classes Main
  heddle sweep --vary size=100,1000 -jar app.jar --size {size}
  heddle sweep study.toml
  heddle sweep study.toml --jobs | parallel; heddle sweep study.toml --merge study.jobs

Run the same command again to resume. A line "metric NAME VALUE" that the program prints becomes a figure.)";

uint64_t in_range(std::string_view option, uint64_t value, uint64_t most) {
  if (value < 1 || value > most) fail("{} {}: expected a whole number from 1 to {}", option, value, most);
  return value;
}

/// The axis of that name, added if there is none.
std::vector<Given>& values_of(std::vector<Axis>& axes, const std::string& name) {
  const auto found = std::ranges::find(axes, name, [](const Axis& axis) { return axis.name.text; });
  return found != axes.end() ? found->values : axes.emplace_back(Axis{{name, ""}, {}}).values;
}

std::vector<Axis> axes_in(const SweepFlags& flags) {
  std::vector<Axis> axes;
  const auto add = [&](const std::string& name, const Words& values) {
    for (const std::string& value : values) values_of(axes, name).push_back({value, ""});
  };
  for (const std::string& list : flags.schedulers) add("scheduler", split_values(list));
  for (const std::string& list : flags.collectors) add("gc", split_values(list));
  add("options", flags.options);
  for (const std::string& item : flags.varied) {
    const size_t equals = item.find('=');
    if (equals == 0 || equals == std::string::npos) fail("--vary {}: expected AXIS=LIST", item);
    add(item.substr(0, equals), split_values(item.substr(equals + 1)));
  }
  for (const std::string& list : flags.heaps) add("heap", split_values(list));
  add("args", flags.arguments);
  for (const std::string& list : flags.workers) add("workers", split_values(list));
  return axes;
}

Words values_in(const bool* flag) { return Words(*flag ? 1 : 0); }
Words values_in(const uint64_t* number) {
  return Words(*number == SweepFlags::kUnset ? 0 : 1, std::to_string(*number));
}
Words values_in(const std::string* text) { return Words(text->empty() ? 0 : 1, *text); }
Words values_in(const Words* list) { return *list; }

}  // namespace

std::vector<Argument> SweepFlags::plan_syntax() {
  std::vector<Argument> list = {
      {"--scheduler", "LIST", "scheduling policies", &schedulers},
      {"--gc", "LIST", "collectors", &collectors},
      {"--workers", "LIST", "numbers of workers", &workers},
      {"--heap", "LIST", "heap sizes, as for -Xmx", &heaps},
      {"--args", "TEXT", "one choice of further program arguments; repeat it", &arguments},
      {"--options", "TEXT", "one choice of further VM options; repeat it", &options},
      {"--vary", "AXIS=LIST", "values for Heddle's option --AXIS, or for {AXIS} in any argument", &varied},
      {"--hotspot", "", "also run the JDK's own java", &hotspot},
      {"--hotspot-with", "FLAGS", "also run java with these flags, which may start with its path", &hotspot_flags},
      {"-n,--repetitions", "N", "runs of each configuration (default: 6)", &repetitions},
      {"--timeout", "SECONDS", "the limit on one run (default: 600)", &timeout_seconds},
      {"--setup", "COMMAND", "a shell command to run first, such as javac", &setup}};
  for (const Argument& argument : view_syntax(view)) list.push_back(argument);
  return list;
}

Syntax SweepFlags::syntax() {
  std::vector<Argument> list = plan_syntax();
  list.insert(list.end(),
              {{"FILE.toml", "", "a sweep file; flags override it", &file, false, ".toml"},
               {"-o,--output", "FILE", "the results (default: FILE.jsonl, or sweep.jsonl)", &output},
               {"--html", "FILE", "the page (default: beside the results)", &page},
               {"--csv", "FILE", "also write one row for each run", &csv},
               {"--retry", "", "run again the jobs that failed", &retry},
               {"--jobs", "", "run nothing; print a shell command for each unfinished job", &list_jobs},
               {"--job", "N", "run only that job, and make no report", &job},
               {"--merge", "PATH", "run nothing; add the runs in a file or folder to the results", &merged}});
  return {list, &program, kClosing};
}

Plan SweepFlags::plan() const {
  Plan plan = file.empty() ? Plan() : read_plan(file);
  if (!plan.program.empty() && !program.empty()) {
    if (names_program(program)) fail("{}the file names a program, so the command line may not", plan.program_place);
    plan.program_place.clear();
  }
  plan.program.insert(plan.program.begin(), program.begin(), program.end());
  for (const Axis& axis : axes_in(*this)) values_of(plan.axes, axis.name.text) = axis.values;
  if (hotspot || !hotspot_flags.empty()) plan.hotspot.assign(hotspot ? 1 : 0, {});
  for (const std::string& flags : hotspot_flags) plan.hotspot.push_back({flags, ""});
  if (!setup.empty()) plan.setup = {setup, ""};
  if (repetitions != kUnset) plan.repetitions = in_range("--repetitions", repetitions, kMostRuns);
  if (timeout_seconds != kUnset) {
    plan.timeout_seconds = in_range("--timeout", timeout_seconds, Plan::kLongestTimeoutSeconds);
  }
  plan.view = overlay(plan.view, view);
  return plan;
}

Words SweepFlags::plan_arguments() const {
  Words words = values_in(&file);
  SweepFlags copy = *this;
  for (const Argument& argument : copy.plan_syntax()) {
    for (const std::string& value : std::visit([](auto* target) { return values_in(target); }, argument.target)) {
      words.emplace_back(argument.names.substr(argument.names.find("--")));
      if (!std::holds_alternative<bool*>(argument.target)) words.push_back(value);
    }
  }
  if (!program.empty()) words.emplace_back("--");
  words.insert(words.end(), program.begin(), program.end());
  return words;
}

}  // namespace heddle::cli
