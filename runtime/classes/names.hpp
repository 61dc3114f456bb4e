#pragma once

// Classes and members as Java's messages spell them.

#include <string>
#include <string_view>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// "java/lang/String" to "java.lang.String", and back.
std::string dotted(std::string_view internal_name);
std::string slashed(std::string_view binary_name);

/// As `Class.getName`.
std::string external_name(const Class& type);

/// A field descriptor as source code spells it: "java.lang.String[]".
std::string source_name(std::string_view descriptor);

/// The field descriptor of `type`.
std::string descriptor_of(const Class& type);

/// "int java.lang.String.indexOf(int, int)"; with an empty `holder`, "int indexOf(int, int)".
std::string method_name(std::string_view holder, std::string_view name, std::string_view descriptor);
std::string method_name(const Method& method);

/// "class", "abstract class" or "interface".
std::string_view kind_of(const Class& type);

/// "A is in unnamed module of loader 'app'".
std::string describe_origin(const Class& type);

/// "A is in unnamed module of loader 'app'; B is in module java.base of loader 'bootstrap'".
std::string describe_origins(const Class& first, const Class& second);

}  // namespace heddle::runtime
