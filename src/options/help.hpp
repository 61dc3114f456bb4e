#pragma once

#include <string>

namespace heddle::cli {

/// The text of `--help`, made from the option table and the list of collectors.
std::string help_text();

}  // namespace heddle::cli
