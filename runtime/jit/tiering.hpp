#pragma once

#include "runtime/jit/installed_code.hpp"

namespace heddle::runtime::jit {

void start_tiering();

/// Learns from a trap that the code has just taken, and retires the code if it has taken enough. Does not collect.
void note_trap(InstalledCode& code, const Site& site, TrapReason reason);

}  // namespace heddle::runtime::jit
