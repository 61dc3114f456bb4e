#pragma once

#include <span>
#include <string>

#include "src/commands/command.hpp"

namespace heddle::cli {

/// The text of `--help`, made from the option table.
std::string help_text(std::span<const Subcommand> commands);

/// The text of `--list`: all that the options can choose from.
std::string list_text();

}  // namespace heddle::cli
