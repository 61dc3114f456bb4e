#pragma once

// What Heddle takes beyond the format's own limits, which allow a small file to ask for gigabytes.

#include <cstddef>

namespace heddle::classfile {

inline constexpr size_t kMaxClassFileBytes = size_t{64} << 20;

/// Analysis keeps a frame for each basic block. This bounds the locals in all of a method's frames, and their stacks.
inline constexpr size_t kMaxFrameSlots = size_t{1} << 26;

/// Of annotations and their arrays.
inline constexpr int kMaxValueNesting = 64;

}  // namespace heddle::classfile
