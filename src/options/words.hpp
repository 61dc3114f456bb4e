#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "threading/options/choices.hpp"

namespace heddle::cli {

/// The words of a list with one `separator` between each two.
std::vector<std::string_view> split_words(std::string_view list, char separator = ' ');

using threading::closest_word;
using threading::did_you_mean;

/// Absent unless `text` is all digits, and in range.
std::optional<uint64_t> whole_number(std::string_view text);

}  // namespace heddle::cli
