#pragma once

// The pieces that lines are made of. Each takes its tokens from the lexer, or throws `AssemblyError`.

#include "runtime/classfile/text/lexer.hpp"

namespace heddle::classfile {

uint16_t parse_u2(Lexer& in, std::string_view what);
uint16_t parse_flags(Lexer& in, FlagSet set);
std::string parse_class_name(Lexer& in);
std::string parse_label(Lexer& in);

/// What a descriptor must describe.
enum class Describes { Field, Method, Either };
/// Sets `name` and `descriptor`.
Constant parse_name_and_type(Lexer& in, Describes kind);
/// For `Fieldref`, `InterfaceMethodref`, or a `Methodref` that the word `interface` may turn into the latter.
Constant parse_member(Lexer& in, Tag tag);
Constant parse_method_handle(Lexer& in);
/// For `Dynamic` and `InvokeDynamic`.
Constant parse_dynamic(Lexer& in, Tag tag);

/// A number of exactly that type.
Constant parse_typed_number(Lexer& in, Tag tag);
/// A number, which takes the type `wanted` if it can, or a string.
Constant parse_literal(Lexer& in, Tag wanted = Tag::Unusable);
/// Anything that `ldc` can load.
Constant parse_loadable(Lexer& in, Tag wanted = Tag::Unusable);

std::vector<Value> parse_values(Lexer& in, const Layout& layout);

}  // namespace heddle::classfile
