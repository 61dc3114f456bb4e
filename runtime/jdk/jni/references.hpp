#pragma once

// A `jobject` has its `jobjectRefType` in the two low bits. The rest is an index for a local reference, and the address
// of a root for a global or weak one.

#include <jni.h>

#include <cstdint>
#include <vector>

#include "gc/host.hpp"
#include "runtime/classes/mutator.hpp"

namespace heddle::runtime::jni {

inline constexpr unsigned kKindBits = 2;
inline constexpr uintptr_t kKindMask = (1U << kKindBits) - 1;

inline jobjectRefType kind_of(jobject reference) {
  return static_cast<jobjectRefType>(reinterpret_cast<uintptr_t>(reference) & kKindMask);
}

/// The root of a global or weak reference.
inline Ref* global_root(jobject reference) {
  return reinterpret_cast<Ref*>(reinterpret_cast<uintptr_t>(reference) & ~kKindMask);
}

/// `kind` is global or weak. Null gives null. Neither function collects.
jobject new_global(Object* object, jobjectRefType kind);
void delete_global(jobject reference);

/// Shows the global and weak references to the collector from now on.
void register_global_roots();

/// One thread's local references, in nested frames. Nothing here collects.
class LocalReferences {
 public:
  /// Null gives null.
  jobject add(Object* object);
  void remove(jobject reference);
  bool contains(jobject reference) const { return index_of(reference) < roots_.size(); }

  Object* get(jobject reference) const {
    if (!contains(reference)) fatal("native code used a JNI reference that is not valid in this thread");
    return roots_[index_of(reference)].get();
  }

  size_t depth() const { return bases_.size(); }
  void push_frame() { bases_.push_back(static_cast<uint32_t>(roots_.size())); }
  /// Pops frames until `depth` are left.
  void pop_to(size_t depth);

  void visit_roots(gc::RootVisitor& visitor) { visitor.visit(roots_); }

 private:
  static size_t index_of(jobject reference) { return reinterpret_cast<uintptr_t>(reference) >> kKindBits; }
  size_t base() const { return bases_.empty() ? 0 : bases_.back(); }

  std::vector<Ref> roots_;
  /// Where each frame starts in `roots_`.
  std::vector<uint32_t> bases_;
  /// Deleted references, those of inner frames last.
  std::vector<uint32_t> free_;
};

}  // namespace heddle::runtime::jni
