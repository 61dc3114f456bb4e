#pragma once

#include <cstdint>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

struct StackMapItem {
  enum class Kind : uint8_t { Top, Integer, Float, Double, Long, Null, UninitializedThis, Object, Uninitialized };

  Kind kind;
  uint16_t operand;  ///< A `Class` constant for `Object`, or the bci of a `new` for `Uninitialized`.
};

/// A frame as a change to the one before it. A long or a double is one item.
struct StackMapFrame {
  uint32_t bci = 0;
  bool replaces_locals = false;
  uint8_t chopped_locals = 0;
  std::vector<StackMapItem> added_locals;
  std::vector<StackMapItem> stack;
};

/// Empty if the code has no `StackMapTable`. Throws `FormatError`. Offsets are for the verifier to check.
std::vector<StackMapFrame> decode_stack_map_table(const ConstantPool& pool, const Code& code);

}  // namespace heddle::classfile
