#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/options/settings.hpp"

namespace heddle::cli {

/// Reads the arguments of `heddle run`, with their @argfiles and the environment variables that `java` reads.
/// Returns the program, if one is named. Throws with a message of one line; `settings.notices` is valid even then.
std::optional<runtime::Program> parse_command_line(const std::vector<std::string>& arguments, Settings& settings);

}  // namespace heddle::cli
