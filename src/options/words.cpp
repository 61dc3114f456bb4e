#include "src/options/words.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

namespace heddle::cli {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Levenshtein distance, without regard to case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (same_letter(letter, b[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split_words(std::string_view list) {
  std::vector<std::string_view> words;
  for (size_t start = 0; start < list.size(); start += words.back().size() + 1) {
    words.push_back(list.substr(start, list.find(' ', start) - start));
  }
  return words;
}

std::string_view closest_word(std::string_view typed, std::span<const std::string_view> candidates) {
  std::string_view closest;
  size_t least = typed.size() <= 4 ? 2 : 3;
  for (const std::string_view candidate : candidates) {
    if (const size_t distance = edit_distance(typed, candidate); distance < least) {
      closest = candidate;
      least = distance;
    }
  }
  return closest;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates) {
  const std::string closest(closest_word(typed, candidates));
  return closest.empty() ? "" : "; did you mean '" + closest + "'?";
}

std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace heddle::cli
