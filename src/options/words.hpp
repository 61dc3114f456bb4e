#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

/// The words of a list with one space between each two.
std::vector<std::string_view> split_words(std::string_view list);

/// The candidate that `typed` is most likely a misspelling of, or an empty string if none is close.
std::string_view closest_word(std::string_view typed, std::span<const std::string_view> candidates);

/// "; did you mean 'WORD'?" for the closest candidate, or an empty string.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates);

/// Absent unless `text` is all digits, and in range.
std::optional<uint64_t> whole_number(std::string_view text);

}  // namespace heddle::cli
