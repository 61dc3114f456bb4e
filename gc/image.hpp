#pragma once

// An image is a graph of objects as bytes, which another process can load under any collector. Its objects keep their
// shape words, so the shapes must have the same addresses there.

#include <cstdint>
#include <span>
#include <vector>

#include "gc/host.hpp"

namespace heddle::gc {

class Heap;

/// Saves all that `roots` reach, taking every kind of Reference for a strong one. Lock words become 0. Each object is
/// shown to `inspect` first.
std::vector<uint32_t> save_image(std::span<const Ref> roots, const ReferenceLayout& references,
                                 void (*inspect)(Object* object));

/// Copies the objects into `heap`, and returns the roots in the order in which they were saved. Does not collect.
/// Throws std::runtime_error if they do not fit.
std::vector<Ref> load_image(std::span<const uint32_t> image, Heap& heap);

}  // namespace heddle::gc
