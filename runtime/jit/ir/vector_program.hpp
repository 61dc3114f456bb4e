#pragma once

#include <span>

#include "runtime/jit/ir/node.hpp"

namespace heddle::runtime::jit {

/// What a `VectorLoop` does for each group of elements. A step's result is named by its place in the program.
struct VectorProgram {
  static constexpr int kVectorBytes = 32;
  /// Each has a register.
  static constexpr size_t kMostSteps = 14;
  /// The node's inputs.
  static constexpr size_t kFirst = 0, kCount = 1, kSum = 2, kMostInputs = 9;

  struct Step {
    /// `Parameter` repeats an input in every lane, `Phi` adds to the lanes' partial sums, and `Convert` widens ints.
    Op op;
    /// Of a lane.
    Kind kind;
    /// Steps; but the first is an input of the node for a `Parameter`, a `Load` and a `Store`.
    uint8_t a = 0;
    uint8_t b = 0;
    /// An access's distance from the counter, in elements, or a shift's.
    int32_t constant = 0;
    /// Of an access or a `Narrow`.
    BasicType type = BasicType::Void;
  };

  std::span<Step> steps;
  int element_size;
  int lanes;

  /// Whether ints have lanes as narrow as the elements. Otherwise narrow elements are widened as they are loaded.
  bool is_packed() const { return element_size < 4 && lanes * element_size == kVectorBytes; }
};

}  // namespace heddle::runtime::jit
