#include "src/subcommands.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "src/commands/parser.hpp"
#include "src/commands/tools.hpp"
#include "src/errors.hpp"
#include "src/explore/commands.hpp"
#include "src/manual/command.hpp"
#include "src/run.hpp"
#include "src/step/command.hpp"
#include "src/wasm/command.hpp"
#include "src/workbench/text_program.hpp"

namespace heddle::cli {
namespace {

constexpr Subcommand kSubcommands[] = {
    {"run", "run a program; the default"},
    {"explore", "search the schedules of a program for concurrency bugs", create_explore_command},
    {"replay", "run a schedule that explore found again", create_replay_command},
    {"sweep", "run a program over a matrix of settings"},
    {"report", "turn results or statistics into a table and a page of plots"},
    {"step", "debug a program by line or bytecode, forwards and backwards", create_step_command},
    {"disasm", "print class files as text"},
    {"asm", "turn that text into class files"},
    {"wasm", "compile a class's static methods to WebAssembly", create_wasm_command},
    {"manual", "print the manual page, or the completion script", [] { return create_manual_command(subcommands()); }},
};

int run_subcommand(const Subcommand& subcommand, const std::vector<std::string>& arguments) {
  // A file that passes the size limit is then an error like a full disk. Unlike SIG_IGN, a handler ends at an exec.
  std::signal(SIGXFSZ, [](int /*number*/) {});
  const std::unique_ptr<Command> command = create_command(subcommand);
  const auto parse = find_in_tools<decltype(heddle_parse_arguments)>("heddle_parse_arguments");
  try {
    return parse(subcommand, command->syntax(), arguments) ? command->run() : EXIT_SUCCESS;
  } catch (const std::exception& error) {
    print_error(error);
  }
  return command->failure_status();
}

}  // namespace

std::span<const Subcommand> subcommands() { return kSubcommands; }

void assemble_if_text(runtime::Program& program, const Settings& settings) {
  if (program.kind != runtime::Program::Kind::Class || !program.name.ends_with(".j")) return;
  const auto assemble = find_in_tools<decltype(heddle_tool_assemble_program)>("heddle_tool_assemble_program");
  assemble(program, settings.vm.jdk_home, *settings.property("java.class.path"), settings.vm.verify_user_classes);
}

int dispatch(std::vector<std::string> arguments) {
  if (arguments.empty()) return run_command(arguments);
  const auto* named = std::ranges::find(kSubcommands, arguments.front(), &Subcommand::name);
  if (named == std::end(kSubcommands)) return run_command(arguments);
  arguments.erase(arguments.begin());
  return named == kSubcommands ? run_command(arguments) : run_subcommand(*named, arguments);
}

}  // namespace heddle::cli
