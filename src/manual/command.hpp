#pragma once

#include <span>

#include "src/commands/command.hpp"

namespace heddle::cli {

/// `heddle manual`, which describes `subcommands`. The first of them must be `run`.
Command* create_manual_command(std::span<const Subcommand> subcommands);

}  // namespace heddle::cli
