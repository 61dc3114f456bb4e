#pragma once

// Load elimination: the fields and elements whose values are already at hand at some place.

#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit {

/// A summary of what some code may write, with a bit for each field or element type. Several may share a bit.
using WriteSet = uint64_t;
inline constexpr WriteSet kWritesAll = ~WriteSet{0};

/// The bit of a `Load` or a `Store` of a field or an element.
WriteSet bit_of(const Node& access);

/// What no load may be moved across `node` for.
WriteSet writes_of(const Node& node);

class KnownMemory {
 public:
  explicit KnownMemory(std::pmr::memory_resource* arena) : entries_(arena) {}

  /// What a `Load` or a `Store` would find in its place, or null.
  Node* find(const Node& access) const;

  /// Takes account of any node that has just run.
  void apply(Node& node);

  void forget(WriteSet writes);

  /// Keeps only what `other` knows too.
  void intersect(const KnownMemory& other);

 private:
  /// The oldest entry gives way past this many, which bounds the cost of a block.
  static constexpr size_t kCapacity = 24;

  struct Entry {
    const Node* access;
    Node* value;
  };

  List<Entry> entries_;
};

}  // namespace heddle::runtime::jit
