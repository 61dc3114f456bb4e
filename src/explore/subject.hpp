#pragma once

#include <string>
#include <vector>

#include "runtime/explore/schedule.hpp"
#include "src/options/settings.hpp"

namespace heddle::cli {

/// A schedule with no choices yet, for what `heddle run` would do with these arguments here.
runtime::Schedule schedule_for(std::vector<std::string> arguments);

/// Reads one, and moves to the directory that it names, unless that is gone or `options` give a class path.
runtime::Schedule read_schedule(const std::string& path, const std::vector<std::string>& options);

/// A program, set up to be explored or replayed.
struct Subject {
  /// Takes the command and the test from `schedule`. `later_options` win over the command's own.
  explicit Subject(const runtime::Schedule& schedule, std::vector<std::string> later_options = {});

  /// Runs it in this process, as `schedule.junit` if that is not empty.
  [[noreturn]] void run(runtime::Director& director, const std::string& junit);

  Settings settings;
  runtime::Program program;
  std::string jdk_version;
};

}  // namespace heddle::cli
