#pragma once

// Executable memory, in one range so that any of it can call the stubs. Any thread may use it.

#include <cstddef>

namespace heddle::runtime::jit {

inline constexpr size_t kCodeAlignment = 32;

/// Throws std::runtime_error if the system refuses.
void reserve_code_memory();

/// Returns null when the range is full.
std::byte* allocate_code(size_t size);
void free_code(std::byte* memory, size_t size);

}  // namespace heddle::runtime::jit
