#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace heddle::cli {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The bytes of a file or pipe. Throws if it cannot be read or holds more than `limit`.
std::string read_bytes(const std::string& path, size_t limit);

/// Likewise for text as people save it: a byte order mark is dropped, and every line end becomes '\n'.
std::string read_text_file(const std::string& path, size_t limit);

}  // namespace heddle::cli
