#pragma once

#include <cstdint>
#include <string>

namespace heddle::cli {

/// Three digits and a unit: "850 ns", "12.3 us", "1.25 s".
std::string format_duration(double ns);

/// Likewise: "512 B", "1.50 GiB".
std::string format_bytes(uint64_t bytes);

/// With commas between thousands.
std::string format_count(uint64_t count);

}  // namespace heddle::cli
