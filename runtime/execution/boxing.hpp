#pragma once

#include <cstdint>
#include <optional>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// A primitive value, with its bits as `to_bits` gives them.
struct Primitive {
  BasicType type;
  uint64_t bits;
};

/// Makes a new wrapper object. `Void` gives null, and `Object` the object itself.
Object* box(Thread& thread, BasicType type, uint64_t bits);

/// Empty if `object` is null or not a wrapper. Does not collect.
std::optional<Primitive> unbox(Object* object);

/// An identity or widening primitive conversion, JLS 5.1.2; empty if there is none.
std::optional<uint64_t> widen(Primitive value, BasicType to);

}  // namespace heddle::runtime
