#include "runtime/classfile/text/strings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "runtime/classfile/modified_utf8.hpp"

namespace heddle::classfile {
namespace {

constexpr std::string_view kEscaped = "\n\t\r\b\f\"\\'";
constexpr std::string_view kEscapeLetters = "ntrbf\"\\'";
constexpr char32_t kFirstSupplementary = 0x10000;
constexpr char32_t kHighSurrogates = 0xd800;
constexpr char32_t kLowSurrogates = 0xdc00;

bool is_visible(char32_t c) {
  constexpr std::pair<char32_t, char32_t> kHidden[] = {
      {0, 0x1f},        {0x7f, 0xa0},     {0xad, 0xad},       {0x61c, 0x61c},   {0x2000, 0x200f},
      {0x2028, 0x202f}, {0x205f, 0x206f}, {0x3000, 0x3000},   {0xd800, 0xf8ff}, {0xfe00, 0xfe0f},
      {0xfeff, 0xfeff}, {0xfff0, 0xffff}, {0x20000, 0x10ffff}};
  return std::none_of(std::begin(kHidden), std::end(kHidden),
                      [&](auto range) { return range.first <= c && c <= range.second; });
}

bool is_plain_ascii(char c) { return c >= ' ' && c < 0x7f && c != '"' && c != '\\'; }

void append_utf8(std::string& out, char32_t c) {
  if (c < kFirstSupplementary) {
    const auto unit = static_cast<char16_t>(c);
    out += to_modified_utf8({&unit, 1});
    return;
  }
  out += static_cast<char>(0xf0 | c >> 18);
  for (const int shift : {12, 6, 0}) out += static_cast<char>(0x80 | (c >> shift & 0x3f));
}

/// Calls `visit(character, units)` for each character, which may be a lone surrogate.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
  const std::u16string all = to_utf16(text);
  for (std::u16string_view rest = all; !rest.empty();) {
    const bool is_pair =
        rest.size() > 1 && rest[0] >> 10 == kHighSurrogates >> 10 && rest[1] >> 10 == kLowSurrogates >> 10;
    const char32_t c = is_pair ? kFirstSupplementary + ((rest[0] & 0x3ff) << 10 | (rest[1] & 0x3ff)) : rest[0];
    visit(c, rest.substr(0, is_pair ? 2 : 1));
    rest.remove_prefix(is_pair ? 2 : 1);
  }
}

/// Each returns how many bytes it took from `rest`, or 0 if they are malformed.
size_t decode_character(std::string_view rest, std::string& out) {
  const auto byte = [&](size_t i) -> char32_t { return i < rest.size() ? static_cast<uint8_t>(rest[i]) : 0; };
  if (byte(0) < 0xf0) {
    const std::string_view character = rest.substr(0, byte(0) < 0xe0 ? 2 : 3);
    out += character;
    return is_modified_utf8(character) ? character.size() : 0;
  }
  char32_t c = byte(0) & 0x0f;
  for (size_t i = 1; i < 4; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    c = c << 6 | (byte(i) & 0x3f);
  }
  if (c < kFirstSupplementary || c > 0x10ffff) return 0;
  append_utf8(out, kHighSurrogates + ((c - kFirstSupplementary) >> 10));
  append_utf8(out, kLowSurrogates + (c & 0x3ff));
  return 4;
}

size_t decode_escape(std::string_view rest, std::string& out) {
  if (const size_t letter = kEscapeLetters.find(rest[1]); letter != std::string_view::npos) {
    out += kEscaped[letter];
    return 2;
  }
  const size_t length = rest[1] == 'u' ? 6 : 4;
  if ((rest[1] != 'u' && rest[1] != 'x') || rest.size() < length) return 0;
  uint16_t value = 0;
  if (std::from_chars(rest.data() + 2, rest.data() + length, value, 16).ptr != rest.data() + length) return 0;
  rest[1] == 'u' ? append_utf8(out, value) : out.push_back(static_cast<char>(value));
  return length;
}

}  // namespace

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  if (std::all_of(text.begin(), text.end(), is_plain_ascii)) {
    out += text;
  } else if (!is_modified_utf8(text)) {
    for (const char c : text)
      out += is_plain_ascii(c) ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
  } else {
    for_each_character(text, [&](char32_t c, std::u16string_view units) {
      const size_t escape = c < 0x80 && c != '\'' ? kEscaped.find(static_cast<char>(c)) : std::string_view::npos;
      if (escape != std::string_view::npos) {
        out += {'\\', kEscapeLetters[escape]};
      } else if (is_visible(c)) {
        append_utf8(out, c);
      } else {
        for (const char16_t unit : units) out += fmt::format("\\u{:04x}", static_cast<uint16_t>(unit));
      }
    });
  }
  out += '"';
}

bool is_bare_word(std::string_view text) {
  bool beyond_ascii = false;
  char previous = 0;
  for (const char c : text) {
    if ((c & 0x80) != 0) {
      beyond_ascii = true;
    } else if (!is_plain_ascii(c) || c == ' ' || c == ',' || c == '{' || c == '}' || (c == '/' && previous == '/')) {
      return false;
    }
    previous = c;
  }
  if (!beyond_ascii) return !text.empty();
  const std::u16string units = to_utf16(text);
  return is_modified_utf8(text) && std::all_of(units.begin(), units.end(), is_visible);
}

std::string decode_text(std::string_view source, bool escapes, Position position) {
  if (std::all_of(source.begin(), source.end(), is_plain_ascii)) return std::string(source);
  std::string out;
  for (size_t at = 0; at < source.size();) {
    const bool is_escape = escapes && source[at] == '\\';
    size_t length = 1;
    if (is_escape) {
      length = decode_escape(source.substr(at), out);
    } else if ((source[at] & 0x80) != 0) {
      length = decode_character(source.substr(at), out);
    } else {
      append_utf8(out, source[at]);
    }
    if (length == 0) {
      position.column += at;
      throw AssemblyError(position, is_escape ? R"(unknown escape; there are \n \t \r \b \f \" \\ \uXXXX and \xXX)"
                                              : "this is not UTF-8; save the file as UTF-8");
    }
    at += length;
  }
  return out;
}

std::string to_utf8(std::string_view text) {
  std::string out;
  for_each_character(text, [&](char32_t c, std::u16string_view /*units*/) {
    append_utf8(out, c < ' ' || (c >= 0x7f && c < 0xa0) ? '?' : c);
  });
  return out;
}

}  // namespace heddle::classfile
