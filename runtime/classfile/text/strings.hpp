#pragma once

// Between the model's modified UTF-8 and the UTF-8 of assembler text.

#include <string>
#include <string_view>

#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

/// Appends a string literal. It shows nothing that is invisible or that a terminal obeys, and keeps every byte.
void append_quoted(std::string& out, std::string_view text);
/// Whether a name can be written without quotes.
bool is_bare_word(std::string_view text);

/// The text of a word, or with `escapes` of what is between quotes. Throws `AssemblyError`.
std::string decode_text(std::string_view source, bool escapes, Position position);

/// For file names and messages. A control character becomes `?`.
std::string to_utf8(std::string_view text);

}  // namespace heddle::classfile
