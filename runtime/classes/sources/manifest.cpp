#include "runtime/classes/sources/manifest.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

#include "runtime/classes/sources/source_error.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kBlanks = " \t\f";

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

Manifest::Manifest(std::string_view text) {
  // A blank line ends the main section. As in Java, a last line without a line break does not count.
  for (int number = 1;; ++number) {
    const size_t end = text.find_first_of("\r\n");
    if (end == 0 || end == std::string_view::npos) return;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));

    const size_t separator = line.find(": ");
    if (line.front() == ' ' && !headers_.empty()) {
      headers_.back().second += line.substr(1);
    } else if (line.front() != ' ' && separator != 0 && separator != std::string_view::npos) {
      headers_.emplace_back(line.substr(0, separator), line.substr(separator + 2));
    } else {
      throw SourceError(fmt::format("invalid manifest header on line {}", number));
    }
  }
}

std::optional<std::string> Manifest::value(std::string_view name) const {
  const auto found = std::find_if(headers_.rbegin(), headers_.rend(),
                                  [&](const auto& header) { return equal_ignoring_case(header.first, name); });
  if (found == headers_.rend()) return std::nullopt;
  return found->second;
}

std::optional<std::string> Manifest::main_class() const {
  std::optional<std::string> name = value("Main-Class");
  if (name) {
    name->erase(name->find_last_not_of(kBlanks) + 1);
    name->erase(0, name->find_first_not_of(kBlanks));
  }
  return name;
}

std::vector<std::string> Manifest::class_path() const {
  const std::string text = value("Class-Path").value_or("");
  std::vector<std::string> urls;
  for (size_t start = text.find_first_not_of(kBlanks); start != std::string::npos;) {
    const size_t end = text.find_first_of(kBlanks, start);
    urls.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kBlanks, end);
  }
  return urls;
}

bool Manifest::is_multi_release() const { return equal_ignoring_case(value("Multi-Release").value_or(""), "true"); }

}  // namespace heddle::runtime
