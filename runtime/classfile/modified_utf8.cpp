#include "runtime/classfile/modified_utf8.hpp"

#include <cstdint>

namespace heddle::classfile {
namespace {

struct Decoded {
  char16_t unit;
  size_t length;
};

Decoded decode_at(std::string_view text, size_t at) {
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(text[at + i]); };
  const auto continues = [&](size_t i) { return at + i < text.size() && (byte(i) & 0xc0) == 0x80; };
  if ((byte(0) & 0xe0) == 0xc0 && continues(1)) {
    return {static_cast<char16_t>((byte(0) & 0x1f) << 6 | (byte(1) & 0x3f)), 2};
  }
  if ((byte(0) & 0xf0) == 0xe0 && continues(1) && continues(2)) {
    return {static_cast<char16_t>((byte(0) & 0x0f) << 12 | (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f)), 3};
  }
  return {byte(0), 1};
}

size_t encoded_length(char16_t unit) {
  if (unit != 0 && unit < 0x80) return 1;
  return unit < 0x800 ? 2 : 3;
}

}  // namespace

bool is_ascii(std::string_view text) {
  // Without an early exit the loop vectorises. Subtracting one sets the high bit of NUL.
  uint8_t bits = 0;
  for (const char c : text) bits |= static_cast<uint8_t>(c | (c - 1));
  return bits < 0x80;
}

bool is_modified_utf8(std::string_view text, bool allow_overlong) {
  if (is_ascii(text)) return true;
  for (size_t at = 0; at < text.size();) {
    const Decoded next = decode_at(text, at);
    const size_t shortest = encoded_length(next.unit);
    if (next.length < shortest || (next.length > shortest && !allow_overlong)) return false;
    at += next.length;
  }
  return true;
}

size_t utf16_length(std::string_view text) {
  if (is_ascii(text)) return text.size();
  size_t units = 0;
  for (size_t at = 0; at < text.size(); at += decode_at(text, at).length) ++units;
  return units;
}

void to_utf16(std::string_view text, char16_t* out) {
  for (size_t at = 0; at < text.size();) {
    const Decoded next = decode_at(text, at);
    *out++ = next.unit;
    at += next.length;
  }
}

std::u16string to_utf16(std::string_view text) {
  std::u16string result(utf16_length(text), u'\0');
  to_utf16(text, result.data());
  return result;
}

size_t modified_utf8_length(std::u16string_view text) {
  size_t length = 0;
  for (const char16_t unit : text) length += encoded_length(unit);
  return length;
}

void to_modified_utf8(std::u16string_view text, char* out) {
  for (const char16_t unit : text) {
    const size_t length = encoded_length(unit);
    if (length == 1) {
      *out++ = static_cast<char>(unit);
      continue;
    }
    if (length == 3) *out++ = static_cast<char>(0xe0 | unit >> 12);
    *out++ = static_cast<char>((length == 3 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
    *out++ = static_cast<char>(0x80 | (unit & 0x3f));
  }
}

std::string to_modified_utf8(std::u16string_view text) {
  std::string result(modified_utf8_length(text), '\0');
  to_modified_utf8(text, result.data());
  return result;
}

}  // namespace heddle::classfile
