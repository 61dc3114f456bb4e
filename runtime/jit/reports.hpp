#pragma once

// What the compiler tells of itself: the figures, the log, the map for perf, and the dump. Nothing here collects.

#include "runtime/jit/installed_code.hpp"
#include "runtime/jit/x64/backend.hpp"

namespace heddle::runtime::jit {

/// Throws std::runtime_error if the map cannot be written.
void start_reports(std::span<const std::byte> stubs);

void report_compiled(const InstalledCode& code, uint32_t bytecode_size, int64_t nanoseconds);
void report_refused(const Method& method, std::string_view reason);
void report_deoptimised(const InstalledCode& code, const Site& site, TrapReason reason);
void report_invalidated(const InstalledCode& code, std::string_view cause);
void report_freed(const InstalledCode& code);

/// "java.lang.String.hashCode()I", and where it enters if that is a loop.
std::string name_of(const InstalledCode& code);

/// dump.cpp
void dump_if_wanted(const InstalledCode& code, const Graph& graph, const x64::MachineCode& machine_code);

}  // namespace heddle::runtime::jit
