#include "runtime/classfile/names.hpp"

#include <algorithm>

namespace heddle::classfile {
namespace {

constexpr size_t kInvalid = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Every character outside ASCII is accepted, which spares the library Unicode's tables.
bool is_identifier_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
}

bool is_unqualified_part(char c) { return c != '.' && c != ';' && c != '[' && c != '/'; }

bool is_name(std::string_view text, uint16_t major_version, bool allow_slashes) {
  if (text.empty()) return false;
  const bool old = major_version < major_version_of(5);
  if (old ? is_digit(text.front()) : text.front() == '/' || text.back() == '/') return false;
  char previous = 0;
  for (const char c : text) {
    const bool legal =
        c == '/' ? allow_slashes && previous != '/' : (old ? is_identifier_part(c) : is_unqualified_part(c));
    if (!legal) return false;
    previous = c;
  }
  return true;
}

/// Where the field descriptor that starts at `start` ends, or `kInvalid`.
size_t field_descriptor_end(std::string_view text, size_t start, uint16_t major_version) {
  size_t element = start;
  while (element < text.size() && text[element] == '[') ++element;
  if (element == text.size() || element - start > kMaxArrayDimensions) return kInvalid;
  switch (text[element]) {
    case 'B':
    case 'C':
    case 'D':
    case 'F':
    case 'I':
    case 'J':
    case 'S':
    case 'Z': return element + 1;
    case 'L': {
      const size_t end = text.find(';', element);
      if (end == kInvalid || !is_name(text.substr(element + 1, end - element - 1), major_version, true))
        return kInvalid;
      return end + 1;
    }
    default: return kInvalid;
  }
}

}  // namespace

bool is_class_name(std::string_view text, uint16_t major_version) {
  return text.starts_with('[') ? is_field_descriptor(text, major_version) : is_name(text, major_version, true);
}

bool is_field_name(std::string_view text, uint16_t major_version) { return is_name(text, major_version, false); }

bool is_method_name(std::string_view text, uint16_t major_version) {
  if (text.starts_with('<')) return text == kConstructorName || text == kInitializerName;
  return is_field_name(text, major_version) &&
         std::none_of(text.begin(), text.end(), [](char c) { return c == '<' || c == '>'; });
}

bool is_field_descriptor(std::string_view text, uint16_t major_version) {
  return field_descriptor_end(text, 0, major_version) == text.size();
}

bool is_method_descriptor(std::string_view text, uint16_t major_version) {
  if (!text.starts_with('(')) return false;
  size_t next = 1;
  while (next < text.size() && text[next] != ')') next = field_descriptor_end(text, next, major_version);
  if (next >= text.size()) return false;
  const std::string_view result = text.substr(next + 1);
  return result == "V" || is_field_descriptor(result, major_version);
}

}  // namespace heddle::classfile
