#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// The values that options are written with. Each parser throws std::invalid_argument with a one-line message.

namespace heddle::threading {

#pragma GCC visibility push(default)

/// Reads a number of bytes with an optional suffix k, m, g or t in either case, as `java -Xmx` does.
size_t parse_size(std::string_view text);

/// The shortest text that `parse_size` reads as `bytes`.
std::string format_size(size_t bytes);

/// Reads a whole number from `least` to `most`.
unsigned parse_count(std::string_view text, unsigned least, unsigned most);

/// Reads a positive number.
double parse_factor(std::string_view text);

/// Reads a positive time with a unit, ns, us, ms or s, as nanoseconds.
int64_t parse_duration(std::string_view text);

/// Reads "true" or "false".
bool parse_bool(std::string_view text);

#pragma GCC visibility pop

}  // namespace heddle::threading
