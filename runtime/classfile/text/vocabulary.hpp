#pragma once

// The words of assembler text that parsing and printing share. Stored text depends on every one of them.

#include <optional>
#include <span>
#include <string_view>

#include "runtime/classfile/edit/layouts.hpp"
#include "runtime/classfile/opcode_table.hpp"

namespace heddle::classfile {

/// What `.format` says. It rises only when old releases could misread new text.
inline constexpr int kTextFormat = 1;

struct Word {
  std::string_view text;
  uint16_t code;
};
using Words = std::span<const Word>;

Words flag_words(FlagSet set);
Words tag_words();
Words handle_words();
Words array_type_words();
Words frame_item_words();

/// Empty if there is none.
std::string_view word_for(Words words, uint16_t code);
std::optional<uint16_t> code_for(Words words, std::string_view text);
std::optional<Opcode> opcode_for(std::string_view mnemonic);

}  // namespace heddle::classfile
