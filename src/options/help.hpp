#pragma once

#include <span>
#include <string>

#include "src/commands/subcommands.hpp"

namespace heddle::cli {

/// The text of `--help`, made from the option table and the list of collectors.
std::string help_text(std::span<const Subcommand> commands);

}  // namespace heddle::cli
