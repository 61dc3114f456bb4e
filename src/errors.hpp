#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <stdexcept>
#include <utility>

namespace heddle::cli {

/// An error that `java` reports in the same words, so it is printed without Heddle's name.
struct JavaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws the one line that the user sees after "heddle: ".
template <typename... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

inline void print_error(const std::exception& error) { std::fprintf(stderr, "heddle: %s\n", error.what()); }

}  // namespace heddle::cli
