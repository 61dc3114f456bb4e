#pragma once

#include <string>
#include <string_view>

namespace heddle::cli {

/// `text` as a JSON string, with U+FFFD for bytes that are not UTF-8. It is defined beside `stats_json`, so that one
/// file alone pays for the JSON library's header.
std::string json_string(std::string_view text);

}  // namespace heddle::cli
