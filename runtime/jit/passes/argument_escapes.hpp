#pragma once

// What a method that is not inlined may do with an argument, by its bytecode. Every path counts, whether or not it has
// run, and the object's class is known exactly. So an answer rests on no assumption that could fail later.

#include <map>

#include "runtime/classes/class.hpp"

namespace heddle::runtime::jit {

/// Each allows those before it.
enum class Reach : uint8_t {
  Callee,  ///< Nothing holds it once the call has ended.
  Result,
  Anywhere,
};

class ArgumentEscapes {
 public:
  /// For an instance of exactly `type` in that slot of the arguments. Does not collect.
  Reach reach_of(const Method& method, uint32_t slot, const Class& type);

 private:
  std::map<std::tuple<const Method*, uint32_t, const Class*>, Reach> known_;
  uint32_t depth_ = 0;
  size_t bytecode_size_ = 0;
};

}  // namespace heddle::runtime::jit
