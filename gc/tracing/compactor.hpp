#pragma once

#include <span>

#include "gc/spaces/bump_space.hpp"
#include "gc/spaces/cards.hpp"
#include "gc/tracing/collection.hpp"

namespace heddle::gc {

/// A whole collection that needs no copy reserve. It marks, and then slides the live objects of `spaces`, in order, to
/// the start of the first, which must have room for them. The others are left empty. Refills `starts`, if given, for
/// the first space. Returns the bytes that moved.
size_t mark_and_compact(Collection& collection, std::span<BumpSpace* const> spaces, ObjectStarts* starts = nullptr);

}  // namespace heddle::gc
