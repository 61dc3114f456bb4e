#pragma once

#include <functional>
#include <string>

#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

/// Gives the comment for an instruction of the method with that index: one line, or nothing.
using Commentary = std::function<std::string(size_t method, const Op& op)>;

/// Assembler text that `parse_class` reads back.
std::string print_class(const ClassDef& definition, const Commentary& commentary = {});

/// One instruction on one line, with no line end.
std::string print_instruction(const Op& op);
/// The same for verified code, straight from a class file. A jump to offset 12 names the label `L12`.
std::string print_instruction(const ClassFile& file, const Code& code, uint32_t bci);

}  // namespace heddle::classfile
