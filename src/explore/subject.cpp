#include "src/explore/subject.hpp"

#include "runtime/explore/junit.hpp"
#include "src/jdk_home.hpp"
#include "src/run.hpp"

namespace heddle::cli {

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
