#pragma once

// The lines of a method's body. Each throws `AssemblyError`.

#include "runtime/classfile/text/lexer.hpp"

namespace heddle::classfile {

/// Labels, an instruction, or both.
void parse_instruction_line(Lexer& in, Body& body);

/// Each starts after its directive's name.
Catch parse_catch(Lexer& in, Position position);
FrameDef parse_frame(Lexer& in, Position position);
void parse_limits(Lexer& in, Body& body);

}  // namespace heddle::classfile
