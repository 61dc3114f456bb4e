#include "threading/options/choices.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "threading/options/refuse.hpp"

namespace heddle::threading {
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

size_t index_of_choice(std::string_view typed, std::string_view what, std::span<const std::string_view> names) {
  if (const auto found = std::ranges::find(names, typed); found != names.end()) return found - names.begin();
  if (const std::string hint = did_you_mean(typed, names); !hint.empty()) {
    refuse("unknown {} '{}'{} (heddle --list shows them all)", what, typed, hint);
  }
  std::string all;
  for (const std::string_view name : names) all += fmt::format("{}'{}'", all.empty() ? "" : ", ", name);
  refuse("unknown {} '{}'; choose from {}", what, typed, all);
}

}  // namespace heddle::threading
