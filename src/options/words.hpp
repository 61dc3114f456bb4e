#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace heddle::cli {

/// The words of a list with one space between each two.
std::vector<std::string_view> split_words(std::string_view list);

/// The candidate that `typed` is most likely a misspelling of, or an empty string if none is close.
std::string_view closest_word(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace heddle::cli
