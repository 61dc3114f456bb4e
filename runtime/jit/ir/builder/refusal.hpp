#pragma once

#include <string_view>

#include "runtime/classes/class.hpp"

namespace heddle::runtime::jit {

/// Why the method's bytecode must stay in the interpreter, as far as can be told without parsing it; or empty.
std::string_view refusal_of(const Method& method);

}  // namespace heddle::runtime::jit
