#include "src/sweep/launch.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "gc/memory_limit.hpp"
#include "src/errors.hpp"
#include "src/jdk_home.hpp"
#include "src/options/command_line.hpp"
#include "src/options/vm_options.hpp"
#include "src/quoting.hpp"
#include "src/sweep/hotspot_log.hpp"
#include "src/sweep/process.hpp"
#include "src/units.hpp"

namespace heddle::cli {
namespace {

constexpr uint64_t kVersionTimeoutSeconds = 120;

std::string cpu_model() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "unknown";
}

struct Checked {
  Jdk jdk;
  unsigned workers;
};

/// Does all that `heddle run` does before it starts the VM.
Checked check(const Configuration& configuration, size_t pieces) {
  Settings settings;
  const std::optional<runtime::Program> program = parse_command_line(configuration.arguments(pieces), settings);
  if (!program) fail("no program is run");
  if (!settings.stats_path.empty()) fail("--stats is set by the sweep, which stores the figures with each run");
  if (std::ranges::count(configuration.launch, program->name) == 0 && program->kind != runtime::Program::Kind::Module) {
    fail("'{}' is no option", program->name);
  }
  const bool is_file = program->kind == runtime::Program::Kind::Jar || program->name.ends_with(".java");
  if (is_file && access(program->name.c_str(), R_OK) != 0) fail("cannot read '{}'", program->name);
  return {find_jdk(settings.vm.jdk_home), settings.vm.threading.workers};
}

std::string error_of(const Configuration& configuration, size_t pieces) {
  try {
    check(configuration, pieces);
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

/// The piece at fault is the one with which the error first appears.
Checked check_and_blame(const Configuration& configuration) {
  try {
    return check(configuration, SIZE_MAX);
  } catch (const std::exception& error) {
    size_t pieces = 1;
    while (pieces < configuration.options.size() && error_of(configuration, pieces) != error.what()) ++pieces;
    fail("{}{}", configuration.options[pieces - 1].place, printable(error.what()));
  }
}

/// `java` has no workers, so it is told of that many processors and confined to them.
void add_hotspot_options(const Words& options, unsigned workers, Launch& launch) {
  for (size_t i = 0; i < options.size(); ++i) {
    const bool sets_workers = options[i].starts_with("--workers");
    if (sets_workers) launch.cpus = workers;
    if (sets_workers || options[i].starts_with("--jdk")) {
      i += option_length(options[i]).value_or(1) - 1;
    } else {
      launch.command.push_back(options[i]);
    }
  }
}

}  // namespace

std::string own_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

Launcher::Launcher() {
  utsname system{};
  uname(&system);
  machine_ = {{"host", system.nodename},
              {"cpu", cpu_model()},
              {"cpus", std::to_string(threading::available_cpus())},
              {"memory", format_bytes(gc::usable_memory())},
              {"kernel", fmt::format("{} {}", system.sysname, system.release)},
              {"heddle", HEDDLE_VERSION}};
}

Launch Launcher::prepare(const Configuration& configuration) {
  const auto [jdk, workers] = check_and_blame(configuration);
  Launch launch{.environment = machine_};
  Words& command = launch.command;
  if (configuration.hotspot) {
    command = configuration.hotspot->words;
    if (command.empty() || command[0].starts_with('-')) command.insert(command.begin(), jdk.home + "/bin/java");
    launch.environment.emplace_back("hotspot", hotspot_version(command, configuration.hotspot->place));
    command.push_back(HotSpotLog::flag(Process::kSideFile));
    for (const Piece& piece : configuration.options) add_hotspot_options(piece.words, workers, launch);
    if (launch.cpus != 0) command.push_back(fmt::format("-XX:ActiveProcessorCount={}", launch.cpus));
    command.insert(command.end(), configuration.launch.begin(), configuration.launch.end());
  } else {
    command = configuration.arguments();
    command.insert(command.begin(), {own_path(), "run", "--stats", std::string(Process::kSideFile)});
    launch.environment.emplace_back("jdk", jdk.full_version);
  }
  return launch;
}

const std::string& Launcher::hotspot_version(const Words& java_and_flags, const std::string& place) {
  std::string& version = hotspot_versions_[java_and_flags];
  if (!version.empty()) return version;
  Process probe{java_and_flags, kVersionTimeoutSeconds};
  probe.command.emplace_back("--version");
  probe.output = [&](std::string_view line) { version = line; };  // The last line names the VM and its build.
  const Outcome outcome = execute(probe);
  if (!outcome.failure.empty()) {
    fail("{}HotSpot does not start as '{}': {}\n{}", place, fmt::join(java_and_flags, " "), outcome.failure, version);
  }
  return version;
}

}  // namespace heddle::cli
