#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

/// The shortest literal that gives the same bits: `1`, `1L`, `1.0f`, `1.0`, `NaN`, or `NaN:7fc00001f` for another NaN.
std::string number_text(const Constant& number);

/// Decimal, or hexadecimal after `0x`.
std::optional<int64_t> parse_integer(std::string_view word);
/// A literal without a suffix takes the type `wanted` if it can. Empty if the word is no number, or is out of range.
std::optional<Constant> parse_number(std::string_view word, Tag wanted = Tag::Unusable);

}  // namespace heddle::classfile
