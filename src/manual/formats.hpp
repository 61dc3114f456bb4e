#pragma once

#include <span>
#include <string>

#include "src/commands/command.hpp"

namespace heddle::cli {

struct DescribedCommand {
  Subcommand subcommand;
  Syntax syntax;  ///< Empty for `run`, which has the option table instead.
};

/// page.cpp: heddle(1), in the `man` macros.
std::string manual_page(std::span<const DescribedCommand> commands);

/// completion.cpp: a script for bash to source.
std::string bash_completion(std::span<const DescribedCommand> commands);

}  // namespace heddle::cli
