#pragma once

// The life of compiled code. It is installed, retired when better code is wanted or its assumptions fail, and freed by
// the first whole collection that finds no frame of it. Nothing here collects, except by stopping the world to
// invalidate.

#include <memory>

#include "runtime/jit/installed_code.hpp"
#include "runtime/jit/x64/backend.hpp"

namespace heddle::runtime::jit {

void start_code_cache();

/// Makes the code the way into its method or its loop. Returns null if an assumption has failed already. Throws
/// `Bailout` if there is no room.
const InstalledCode* install(std::unique_ptr<InstalledCode> code, const x64::MachineCode& machine_code,
                             const Graph& graph);

void retire(InstalledCode& code);

/// For a method that `is_compiled`, while no other worker runs.
InstalledCode& code_of(const Method& method);

/// Good until the next poll. Null if there is none.
const InstalledCode* find_loop_entry(const Method& method, LoopEntry entry);

}  // namespace heddle::runtime::jit
