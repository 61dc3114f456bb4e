#pragma once

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Whether `method` only passes a call on, for reflection or a method handle, and so is never taken for the caller.
bool is_call_plumbing(const Method& method);

}  // namespace heddle::runtime
