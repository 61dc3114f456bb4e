#include "src/options/command_line.hpp"

#include <unistd.h>

#include <cstdlib>

#include "runtime/classes/sources/class_path.hpp"
#include "src/errors.hpp"
#include "src/options/vm_options.hpp"

namespace heddle::cli {
namespace {

using Kind = runtime::Program::Kind;

constexpr std::string_view kSourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.Main";

/// Applies options up to the program's name, and returns that.
std::optional<std::string> parse_options(Arguments& rest, Settings& settings) {
  while (settings.action == Settings::Action::Run && rest.has_next()) {
    std::string argument = rest.take();
    if (!argument.starts_with('-')) return argument;
    if (argument == "--disable-@files") {
      rest.stop_expanding();
      continue;
    }
    parse_option(argument, rest, settings);
    if (settings.program_kind == Kind::Module) return *settings.property("jdk.module.main");
  }
  return std::nullopt;
}

void parse_launcher_variable(Settings& settings) {
  constexpr const char* kName = "JDK_JAVA_OPTIONS";
  const char* value = std::getenv(kName);
  if (value == nullptr) return;
  settings.notices.push_back(fmt::format("NOTE: Picked up {}: {}", kName, value));
  Arguments options(split_variable(kName, value), true);
  if (parse_options(options, settings) || settings.program_kind == Kind::Jar ||
      settings.action != Settings::Action::Run) {
    fail("{} may not name a program, or hold -jar, --help or --version", kName);
  }
}

/// Sets what the `java` launcher tells the class library about the program.
void describe_program(const runtime::Program& program, Settings& settings) {
  if (program.kind == Kind::Jar) {
    settings.set_property("java.class.path", program.name);
  } else if (settings.property("java.class.path") == nullptr) {
    settings.set_property("java.class.path", settings.program_kind ? "" : ".");
  }
  std::string command = program.name;
  if (program.kind == Kind::Module) {
    settings.set_property("jdk.module.main", program.name.substr(0, program.name.find('/')));
  } else if (program.kind == Kind::Source) {
    parse_vm_options({"--add-modules=ALL-DEFAULT"}, settings);
    command = fmt::format("{} {}", kSourceLauncher, program.name);
  }
  for (const std::string& argument : program.arguments) command += ' ' + argument;
  settings.set_property("sun.java.command", command);
  settings.set_property("sun.java.launcher", "SUN_STANDARD");
}

}  // namespace

std::optional<runtime::Program> parse_command_line(const std::vector<std::string>& arguments, Settings& settings) {
  parse_vm_options_in("JAVA_TOOL_OPTIONS", settings);
  if (const char* path = std::getenv("CLASSPATH")) {
    settings.set_property("java.class.path", runtime::expand_wildcards(path));
  }
  parse_launcher_variable(settings);
  Arguments rest(arguments, true);
  const std::optional<std::string> name = parse_options(rest, settings);

  std::optional<runtime::Program> program;
  if (name) {
    const bool is_source = name->ends_with(".java") && access(name->c_str(), F_OK) == 0;
    program = {settings.program_kind.value_or(is_source ? Kind::Source : Kind::Class), *name, rest.take_rest()};
    program->queries = settings.queries;
    program->dry_run = settings.dry_run;
    describe_program(*program, settings);
  } else if (settings.program_kind && settings.action == Settings::Action::Run) {
    fail("{} must be followed by the file to run", settings.program_kind == Kind::Jar ? "-jar" : "--source VERSION");
  } else if (settings.action != Settings::Action::Help &&
             (settings.queries.replace_program() || !settings.queries.show_settings.empty())) {
    program = {.kind = Kind::None, .name = {}, .arguments = {}, .queries = settings.queries};
    settings.show_version |= settings.action == Settings::Action::Version;
  }
  parse_vm_options_in("_JAVA_OPTIONS", settings);
  finish_vm_options(settings);
  return program;
}

}  // namespace heddle::cli
