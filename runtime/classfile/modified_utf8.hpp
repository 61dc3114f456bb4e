#pragma once

// Modified UTF-8 (JVMS 4.4.7): each UTF-16 unit is encoded alone, and NUL takes two bytes.

#include <cstddef>
#include <string>
#include <string_view>

namespace heddle::classfile {

/// Whether every byte is a character by itself, so that the text is also Latin-1.
bool is_ascii(std::string_view text);
/// `allow_overlong` accepts encodings that are longer than necessary, as class files before version 48 may have.
bool is_modified_utf8(std::string_view text, bool allow_overlong = false);

/// Decoding accepts anything: a byte that starts no valid sequence stands for the character of its own value.
size_t utf16_length(std::string_view text);
/// Writes `utf16_length(text)` units.
void to_utf16(std::string_view text, char16_t* out);
std::u16string to_utf16(std::string_view text);

size_t modified_utf8_length(std::u16string_view text);
/// Writes `modified_utf8_length(text)` bytes, and no terminator.
void to_modified_utf8(std::u16string_view text, char* out);
std::string to_modified_utf8(std::u16string_view text);

}  // namespace heddle::classfile
