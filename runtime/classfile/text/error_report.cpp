#include <fmt/core.h>

#include <algorithm>

#include "runtime/classfile/text/parser.hpp"
#include "runtime/classfile/text/strings.hpp"

namespace heddle::classfile {
namespace {

/// Of a long line, this many bytes are shown on each side of the caret.
constexpr size_t kContext = 120;

bool starts_character(char c) { return (c & 0xc0) != 0x80; }

std::string_view line_at(std::string_view text, uint32_t line) {
  const auto line_length = [&] {
    return std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
  };
  for (; line > 1 && !text.empty(); --line) {
    text.remove_prefix(line_length());
    text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
  }
  return text.substr(0, line_length());
}

}  // namespace

std::string describe_error(const AssemblyError& error, std::string_view file, std::string_view text) {
  const std::string problem = to_utf8(error.what());
  if (error.position.line == 0) return fmt::format("{}: error: {}\n", file, problem);
  const std::string_view line = line_at(text, error.position.line);
  const size_t offset = std::min<size_t>(error.position.column - 1, line.size());
  size_t start = offset - std::min(offset, kContext);
  size_t end = std::min(line.size(), offset + kContext);
  while (start < offset && !starts_character(line[start])) ++start;
  while (end > offset && end < line.size() && !starts_character(line[end])) --end;

  std::string shown;
  std::string caret;
  for (size_t i = start; i < end; ++i) {
    const char c = line[i];
    shown += c == '\t' || (static_cast<uint8_t>(c) >= ' ' && c != 0x7f) ? c : '?';
    if (i < offset && starts_character(c)) caret += c == '\t' ? '\t' : ' ';
  }
  const auto column = 1 + std::count_if(line.begin(), line.begin() + offset, starts_character);
  return fmt::format("{}:{}:{}: error: {}\n{}\n{}^\n", file, error.position.line, column, problem, shown, caret);
}

}  // namespace heddle::classfile
