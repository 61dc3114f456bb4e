#pragma once

// Saves the whole state of a process that has one thread, and puts it back, in microseconds if little has changed.
//
// Every private writable page is part of it: the Java heap, metadata, stacks, malloc's arenas and the data of every
// library. So nothing in the VM has to know how to reset itself. Shared memory is left as it is, and so is what the
// kernel keeps, except for mappings and descriptors that were made since.

#include <cstddef>
#include <new>

namespace heddle::runtime {

/// Saves the state, in place of any that was saved before. It returns then, and again after each `restore_process`.
/// Throws std::system_error if that fails.
void save_process();

/// The process exits with this if its state cannot be put back.
inline constexpr int kCannotRestore = 111;

/// `may_have_released` says that memory may have been given back to the system since the state was last restored.
[[noreturn]] void restore_process(bool may_have_released);

/// Zeroed memory that a restore leaves alone, and that child processes share. Pages cost nothing until they are used.
/// It must be mapped before the state is saved.
void* map_lasting(size_t size);

/// For a type whose members all start as zeros.
template <typename T>
T& make_lasting() {
  return *std::launder(static_cast<T*>(map_lasting(sizeof(T))));
}

}  // namespace heddle::runtime
