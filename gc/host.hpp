#pragma once

#include <cstdint>
#include <span>

#include "gc/object.hpp"

namespace heddle::threading {
class Fiber;
}

namespace heddle::gc {

/// Receives the host's roots. A root may be null and may be shown more than once. An object may be read only through
/// a root that has been visited, and the references in its fields may still be stale then.
class RootVisitor {
 public:
  virtual void visit(std::span<Ref> roots) = 0;
  void visit(Ref& root) { visit(std::span<Ref>(&root, 1)); }

  /// Keeps `group` alive as an instance of one of its shapes would.
  virtual void keep(RootGroup& group) = 0;

 protected:
  ~RootVisitor() = default;
};

/// Receives the roots of a young collection.
class YoungRootVisitor : public RootVisitor {
 public:
  /// Whether any root visited since the previous call names an object that is still young.
  virtual bool kept_young() = 0;

 protected:
  ~YoungRootVisitor() = default;
};

/// Roots that count only while something needs the group: those of a class loader. See `Shape::owner`.
class RootGroup {
 public:
  virtual ~RootGroup() = default;

  /// Called, as `Host::visit_roots` is, by each whole collection that reaches the group. It may `keep` other groups.
  virtual void visit_roots(RootVisitor& visitor) = 0;

 private:
  friend class GroupWorklist;
  uint64_t last_trace_ = 0;
};

/// What survived a collection.
class Liveness {
 public:
  /// Returns false, and leaves `ref` alone, if its object is dead. Otherwise points it at the object's new place.
  /// Null counts as alive. A root must be passed only once, though it may have been shown as a strong one too. A dead
  /// object must not be read.
  virtual bool update(Ref& ref) const = 0;
  virtual bool is_live(const RootGroup& group) const = 0;
  /// False in a young collection, which was not shown every root: it passes over threads that have not run.
  virtual bool is_whole() const = 0;
  /// Whether a young collection may yet move or free the object of an updated `ref`. None is after a whole collection.
  virtual bool is_young(Ref ref) const = 0;

 protected:
  ~Liveness() = default;
};

/// Byte offsets of the fields of java.lang.ref.Reference.
struct ReferenceLayout {
  uint32_t referent = 0;
  uint32_t discovered = 0;
  uint32_t next = 0;
};

/// What the heap needs from the program whose objects it holds.
class Host {
 public:
  virtual ~Host() = default;

  /// Shows every strong root, with the world stopped. A collector that compacts calls it again after
  /// `sweep_weak_roots`, to update them, and must then be shown the same roots in the same order.
  virtual void visit_roots(RootVisitor& visitor) = 0;

  /// Shows at least the roots, those of every group among them, that were stored since the last collection or were
  /// left young by it.
  virtual void visit_young_roots(YoungRootVisitor& visitor) = 0;

  /// Updates or drops every weak root, with the world stopped. Called once in each collection, after finalizable
  /// objects have been resurrected. In a young one it may pass over the roots that it knows not to be young.
  virtual void sweep_weak_roots(const Liveness& liveness) = 0;

  /// Whether `visit_young_roots` would show so much that what it holds had better be promoted at once, so that it need
  /// not be shown twice. Asked with the world stopped.
  virtual bool has_many_young_roots() { return false; }

  /// Called on the fiber that collected, after the world has restarted, from inside `Heap::allocate` or
  /// `Heap::collect`. It may block and allocate.
  virtual void collected(threading::Fiber& self, bool references_pending) = 0;
};

}  // namespace heddle::gc
