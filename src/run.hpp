#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

/// `heddle run`. Returns an exit status only if no program was started, and throws if one cannot be.
int run_command(const std::vector<std::string>& arguments);

}  // namespace heddle::cli
