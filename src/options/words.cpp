#include "src/options/words.hpp"

#include <charconv>

namespace heddle::cli {

std::vector<std::string_view> split_words(std::string_view list, char separator) {
  std::vector<std::string_view> words;
  for (size_t start = 0; start < list.size(); start += words.back().size() + 1) {
    words.push_back(list.substr(start, list.find(separator, start) - start));
  }
  return words;
}

std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace heddle::cli
