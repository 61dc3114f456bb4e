#include "src/run.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/classes/sources/jar.hpp"
#include "runtime/classes/sources/libzip.hpp"
#include "runtime/jdk/vm.hpp"
#include "runtime/stepper/tools.hpp"
#include "src/commands/help.hpp"
#include "src/commands/tools.hpp"
#include "src/errors.hpp"
#include "src/jdk_home.hpp"
#include "src/options/command_line.hpp"
#include "src/options/vm_options.hpp"
#include "src/stats/stats_report.hpp"
#include "src/stats/usage_meter.hpp"
#include "src/subcommands.hpp"

namespace heddle::cli {
namespace {

/// Unlike `fmt::print`, does not throw if the stream is closed.
void print(std::FILE* stream, const std::string& text) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

/// Prints the notices even if parsing fails, since they show where a bad option came from.
std::optional<runtime::Program> parse(const std::vector<std::string>& arguments, Settings& settings) {
  const auto print_notices = [&] {
    for (const std::string& notice : settings.notices) print(stderr, notice + '\n');
  };
  try {
    std::optional<runtime::Program> program = parse_command_line(arguments, settings);
    print_notices();
    return program;
  } catch (const std::exception&) {
    print_notices();
    throw;
  }
}

/// Build tools read the class library's version from the first line, so it has the shape of `java`'s.
std::string version_text(const Jdk& jdk, bool long_option) {
  const std::string library = long_option ? jdk.full_version : fmt::format("version \"{}\"", jdk.full_version);
  return fmt::format("openjdk {}\nHeddle {} (class library in {})\n", library, HEDDLE_VERSION, jdk.home);
}

void check_jar(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw JavaError("Error: Unable to access jarfile " + path);
  runtime::Libzip::get();  // If the library is missing, that is no fault of the jar.
  try {
    const runtime::Jar jar(path);
  } catch (const runtime::SourceError& cause) {
    throw JavaError(fmt::format("Error: Invalid or corrupt jarfile {}\n{}", path, cause.what()));
  }
}

void complete(const Jdk& jdk, Settings& settings, runtime::Program& program) {
  settings.vm.jdk_home = jdk.home;
  settings.vm.jdk_version = jdk.version;
  assemble_if_text(program, settings);
  if (program.kind == runtime::Program::Kind::Jar) check_jar(program.name);
}

}  // namespace

runtime::Program read_program(const std::vector<std::string>& arguments, const std::vector<std::string>& later_options,
                              Settings& settings) {
  std::optional<runtime::Program> program = parse(arguments, settings);
  if (!program || program->kind == runtime::Program::Kind::None) fail("no program is named");
  for (Arguments rest(later_options, false); rest.has_next();) parse_option(rest.take(), rest, settings);
  finish_vm_options(settings);
  complete(find_jdk(settings.vm.jdk_home), settings, *program);
  return *program;
}

void launch(const Settings& settings, const runtime::Program& program, const UsageMeter& meter) {
  if (settings.vm.log_topics.contains(threading::Topic::Bytecode)) {
    runtime::log_bytecode(settings.logged_methods,
                          find_in_tools<runtime::InstructionPrinter>("heddle_tool_print_instruction"));
  }
  StatsReport stats(settings);
  runtime::run_program(settings.vm, program, [&](const runtime::Statistics& statistics) {
    stats.write({settings.vm, program, statistics, meter.read()});
  });
}

int run_command(const std::vector<std::string>& arguments) {
  const UsageMeter meter;
  Settings settings;
  std::optional<runtime::Program> program = parse(arguments, settings);
  std::FILE* answers = settings.answer_on_stdout ? stdout : stderr;
  if (settings.action == Settings::Action::List) {
    print(answers, list_text());
    return EXIT_SUCCESS;
  }
  if (!program && settings.action != Settings::Action::Version) {
    print(answers, help_text(subcommands()));
    return settings.action == Settings::Action::Help ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  const Jdk jdk = find_jdk(settings.vm.jdk_home);
  if (!program || settings.show_version) print(answers, version_text(jdk, settings.answer_on_stdout));
  if (!program) return EXIT_SUCCESS;
  complete(jdk, settings, *program);
  launch(settings, *program, meter);
}

}  // namespace heddle::cli
