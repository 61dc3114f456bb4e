#pragma once

// Stand-ins for the library's loops over arrays, with the processor's special instructions. Each is an attempt, made
// with no poll: it declines, having changed nothing, if the arguments would throw or if the job is long enough to delay
// a safepoint. The method itself then runs.

#include "runtime/classes/class.hpp"

namespace heddle::runtime::jit {

struct BulkOperation {
  std::string_view holder;
  std::string_view name;
  /// Any prefix of it.
  std::string_view descriptor;
  /// Takes the method's arguments. Returns the bits of its result as an unsigned int, or -1 to decline. A method that
  /// returns an array returns its last array argument, and the attempt gives 0.
  const void* attempt;
  bool writes;
  /// By this processor.
  bool is_supported = true;
};

/// For a method of the boot loader. Null if it has no stand-in.
const BulkOperation* find_bulk_operation(const Method& method);

}  // namespace heddle::runtime::jit
