#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "threading/internal/fiber_control.hpp"

namespace heddle::threading {

/// Packs the saved bytes of the fibers that share one stack. Those that are parked at the same place hold the same
/// return addresses and links, so each keeps only the words in which it differs from an image of an earlier one:
///
///     [ the image's index, a bit for each group that differs ] { [ a bit for each word that does ][ those words ] }
///
/// For the stack's holder, or for anyone during a safepoint.
class StackImages {
 public:
  /// Leaves the bytes as they are if that would not halve them, or if they are more than a few kilobytes.
  void pack(FiberControl& control);
  /// Writes the `saved_size` bytes of a packed fiber to `target`, and frees its packed form.
  void unpack(FiberControl& control, std::byte* target);

 private:
  struct Image {
    std::vector<uint32_t> words;
    uint32_t below = 0;
    uint32_t users = 0;
    /// How many words of its second user differed. Many more than that mean that it has grown stale.
    uint32_t usual_differences = 0;
  };

  struct Differences;

  Differences choose(const FiberControl& control);

  std::array<Image, 4> images_;
};

}  // namespace heddle::threading
