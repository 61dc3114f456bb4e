#pragma once

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Throws VerifyError if the options call for verifying `type` and its bytecode is ill-typed. May load classes.
void verify_class(Mutator& self, Class& type);

}  // namespace heddle::runtime
