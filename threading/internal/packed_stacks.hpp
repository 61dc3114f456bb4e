#pragma once

// Shrinks the saved bytes of a parked fiber.
//
// Fibers that are parked at the same place hold the same return addresses and distances, so they share an *image* of
// the first of them. The words that differ are mostly pointers into a few things, such as the stack or the thread, so
// they differ by the same few amounts, in the same *pattern* from fiber to fiber. That is shared too, and a packed
// fiber keeps only the address of its pattern and its amounts.
//
// Both functions are for the holder of the fiber's stack, or for anyone during a safepoint.

#include <cstddef>

#include "threading/internal/fiber_control.hpp"

namespace heddle::threading {

/// Leaves the bytes as they are if they are many kilobytes.
void pack_saved_bytes(FiberControl& control);

/// Writes the `saved_size` bytes of a packed fiber to `target`, and frees its packed form.
void unpack_saved_bytes(FiberControl& control, std::byte* target);

}  // namespace heddle::threading
