#pragma once

#include "src/commands/command.hpp"

/// Stores `arguments` in the targets of `syntax`. Returns false if they asked for the help, which it has then printed.
/// Throws with a message of one line.
HEDDLE_TOOL bool heddle_parse_arguments(const heddle::cli::Subcommand& subcommand, const heddle::cli::Syntax& syntax,
                                        const std::vector<std::string>& arguments);
