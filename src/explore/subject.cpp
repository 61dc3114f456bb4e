#include "src/explore/subject.hpp"

#include <algorithm>
#include <filesystem>

#include "runtime/explore/junit.hpp"
#include "src/files/text_file.hpp"
#include "src/jdk_home.hpp"
#include "src/run.hpp"

namespace heddle::cli {

runtime::Schedule schedule_for(std::vector<std::string> arguments) {
  if (const char* path = std::getenv("CLASSPATH")) arguments.insert(arguments.begin(), {"-cp", path});
  runtime::Schedule schedule;
  schedule.arguments = std::move(arguments);
  schedule.directory = std::filesystem::current_path();
  return schedule;
}

runtime::Schedule read_schedule(const std::string& path, const std::vector<std::string>& options) {
  constexpr size_t kLargestSchedule = size_t{256} << 20;
  runtime::Schedule schedule = runtime::parse_schedule(read_text_file(path, kLargestSchedule), path);
  const bool names_classes = std::ranges::any_of(options, [](const std::string& option) {
    return option == "-cp" || option == "-classpath" || option.starts_with("--class-path");
  });
  std::error_code ignored;
  if (!names_classes) std::filesystem::current_path(schedule.directory, ignored);
  return schedule;
}

Subject::Subject(const runtime::Schedule& schedule, std::vector<std::string> later_options) {
  std::vector<std::string> arguments = schedule.arguments;
  if (!schedule.junit.empty()) {
    // Build tools run tests with assertions on.
    arguments.insert(arguments.begin(), "-ea");
    arguments.push_back(schedule.junit.substr(0, schedule.junit.find('#')));
  }
  // The director chooses the seed of each run.
  later_options.insert(later_options.begin(), "--seed=0");
  program = read_program(arguments, later_options, settings);
  jdk_version = find_jdk(settings.vm.jdk_home).full_version;
}

void Subject::run(runtime::Director& director, const std::string& junit) {
  settings.vm.director = &director;
  if (!junit.empty()) program.driver = [junit](runtime::Thread& thread) { runtime::run_junit(thread, junit); };
  launch(settings, program, UsageMeter());
}

}  // namespace heddle::cli
