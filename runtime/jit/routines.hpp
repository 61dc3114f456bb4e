#pragma once

#include "runtime/jit/x64/stubs.hpp"

namespace heddle::runtime::jit {

/// The `x64::Server`: runs a slow path, and carries any exception to the frame that deals with it.
x64::Continuation serve(CompiledContext& context, Routine routine, ReturnSlot slot) noexcept;

}  // namespace heddle::runtime::jit
