#pragma once

#include <string>
#include <string_view>

namespace heddle::cli {

/// `name` with whatever a terminal would not print as text escaped.
std::string printable(std::string_view name);

/// As a shell must be given `text` to take it for one word.
std::string shell_word(std::string_view text);

}  // namespace heddle::cli
