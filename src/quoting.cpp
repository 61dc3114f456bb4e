#include "src/quoting.hpp"

#include <fmt/format.h>

namespace heddle::cli {

std::string printable(std::string_view name) {
  const std::string quoted = fmt::format("{:?}", name);
  std::string text;
  for (const char c : quoted.substr(1, quoted.size() - 2)) {
    if (c == '"') text.pop_back();  // The backslash, which a quote needs only in source code.
    text += c;
  }
  return text;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace heddle::cli
