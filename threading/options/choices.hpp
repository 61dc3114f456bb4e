#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace heddle::threading {

/// The candidate that `typed` is most likely a misspelling of, or an empty string if none is close.
std::string_view closest_word(std::string_view typed, std::span<const std::string_view> candidates);

/// "; did you mean 'WORD'?" for the closest candidate, or an empty string.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates);

/// Where `typed` is among `names`. Otherwise throws std::invalid_argument with "unknown `what` ..." and a suggestion.
[[gnu::visibility("default")]] size_t index_of_choice(std::string_view typed, std::string_view what,
                                                      std::span<const std::string_view> names);

template <typename Value>
using Choices = std::vector<std::pair<std::string_view, Value>>;

/// The value that `typed` names. Throws as `index_of_choice` does.
template <typename Value>
Value choose(std::string_view typed, std::string_view what, const Choices<Value>& choices) {
  std::vector<std::string_view> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  return choices[index_of_choice(typed, what, names)].second;
}

}  // namespace heddle::threading
