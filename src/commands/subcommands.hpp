#pragma once

#include <span>
#include <string_view>

#include "src/commands/command.hpp"
#include "src/options/settings.hpp"

namespace heddle::cli {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  /// Set for a subcommand that runs a VM in this process, and so is part of libjvm.so. Any other is part of
  /// libheddle-tools.so, which defines `HEDDLE_TOOL Command* heddle_tool_NAME()`. The caller owns the result.
  Command* (*create)() = nullptr;
};

/// Every subcommand. The first is `run`, the default, whose arguments are `java`'s and so have no `Syntax`.
std::span<const Subcommand> subcommands();

/// If the program is a file such as `Hello.j`, has the tools turn it into classes. Throws if they cannot.
void assemble_if_text(runtime::Program& program, const Settings& settings);

/// Runs the subcommand that the first argument names, or else `run`. Returns the exit status.
int dispatch(std::vector<std::string> arguments);

}  // namespace heddle::cli
