#pragma once

#include <functional>
#include <string_view>

#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

inline constexpr size_t kMaxTextBytes = size_t{512} << 20;

/// Hands over each class of some assembler text as soon as it ends. Throws `AssemblyError` at the first mistake.
void parse_classes(std::string_view text, const std::function<void(ClassDef)>& accept);
/// For text that holds exactly one class.
ClassDef parse_class(std::string_view text);

/// "`file`:LINE:COLUMN: error: PROBLEM", and then the line with a caret under it. `text` is what was parsed.
std::string describe_error(const AssemblyError& error, std::string_view file, std::string_view text);

}  // namespace heddle::classfile
