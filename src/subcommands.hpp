#pragma once

#include <span>

#include "src/commands/command.hpp"
#include "src/options/settings.hpp"

namespace heddle::cli {

/// Every subcommand. The first is `run`, the default, whose arguments are `java`'s and so have no `Syntax`.
std::span<const Subcommand> subcommands();

/// If the program is a file such as `Hello.j`, has the tools turn it into classes. Throws if they cannot.
void assemble_if_text(runtime::Program& program, const Settings& settings);

/// Runs the subcommand that the first argument names, or else `run`. Returns the exit status.
int dispatch(std::vector<std::string> arguments);

}  // namespace heddle::cli
