#include "src/sweep/results/run.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::cli {

const std::string* find_label(const Labels& labels, std::string_view name) {
  const auto found = std::ranges::find(labels, name, &Labels::value_type::first);
  return found == labels.end() ? nullptr : &found->second;
}

std::string describe(const Labels& labels) {
  std::string text;
  for (const auto& [name, value] : labels) text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

std::string configuration_key(Labels axes) {
  std::ranges::sort(axes);
  std::string key;
  for (const auto& [name, value] : axes) key += fmt::format("{}:{}{}:{}", name.size(), name, value.size(), value);
  return key;
}

std::string job_key(const Labels& axes, uint64_t repetition) {
  return fmt::format("{} {}", repetition, configuration_key(axes));
}

}  // namespace heddle::cli
