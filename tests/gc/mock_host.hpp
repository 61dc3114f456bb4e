#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "gc/heap.hpp"
#include "gc/low_memory.hpp"

namespace heddle::gc {

struct MockGroup final : RootGroup {
  void visit_roots(RootVisitor& visitor) override {
    visitor.visit(root);
    if (parent != nullptr) visitor.keep(*parent);
  }

  Ref root;
  MockGroup* parent = nullptr;
  bool live = true;
};

/// A shape of every kind. Every shape but `leaf` and the arrays has a reference field at `kLeft`.
struct MockShapes {
  static constexpr uint32_t kLeft = 12;
  static constexpr uint32_t kRight = 20;
  static constexpr ReferenceLayout kLayout{.referent = 16, .discovered = 20, .next = 24};
  static constexpr std::array kPairOffsets{kLeft, kRight};
  static constexpr std::array kReferenceOffsets{kLeft, kLayout.discovered, kLayout.next};

  /// The one set, in low memory.
  static MockShapes& get();

  Shape leaf{ShapeKind::Instance, 0, 16, {}};
  Shape pair{ShapeKind::Instance, 0, 24, kPairOffsets};
  Shape wide{ShapeKind::Instance, 0, 56, kPairOffsets};
  Shape mirror{ShapeKind::Extended, 0, 24, kPairOffsets};
  Shape references{ShapeKind::ReferenceArray, 2, 0, {}};
  Shape bytes{ShapeKind::PrimitiveArray, 0, 0, {}};
  Shape longs{ShapeKind::PrimitiveArray, 3, 0, {}};
  Shape soft{ShapeKind::Soft, 0, 32, kReferenceOffsets};
  Shape weak{ShapeKind::Weak, 0, 32, kReferenceOffsets};
  Shape finalizer{ShapeKind::Final, 0, 32, kReferenceOffsets};
  Shape phantom{ShapeKind::Phantom, 0, 32, kReferenceOffsets};
  /// Its owner is the first group of the current `MockHost`.
  Shape unloadable{ShapeKind::Instance, 0, 24, kPairOffsets};
};

class MockHost;

/// One fiber's access to the heap.
struct Mutator {
  /// Allocates as a VM does: the fast path, then the slow one.
  Ref make(const Shape& shape, size_t bytes, int32_t length, UseReserve use_reserve = UseReserve::No);
  Ref make(const Shape& shape) { return make(shape, shape.instance_size, 0); }
  Ref make_array(const Shape& shape, int32_t length) { return make(shape, array_size(shape, length), length); }
  /// Puts a new pair at the head of the list in `root`. Returns false if memory has run out.
  bool push(Ref& root);
  /// Allocates garbage until a collection comes of it.
  void await_collection();
  void collect() { heap.collect(fiber); }

  MockHost& host;
  Heap& heap;
  threading::Fiber& fiber;
  std::span<Ref> roots;
  unsigned index;
};

class MockHost final : public Host {
 public:
  static constexpr size_t kRootsPerFiber = 32;

  explicit MockHost(const Config& config, unsigned workers = 1);

  /// Runs `body` on each of `fibers` fibers, and returns when all have finished.
  void run(const std::function<void(Mutator&)>& body, unsigned fibers = 1);

  void visit_roots(RootVisitor& visitor) override;
  void visit_young_roots(YoungRootVisitor& visitor) override;
  void sweep_weak_roots(const Liveness& liveness) override;
  void collected(threading::Fiber& self, bool references_pending) override;

  Heap heap;
  std::vector<Ref> weak_roots;
  std::array<MockGroup, 2> groups;
  MockGroup* kept_group = nullptr;
  std::atomic<unsigned> collections{0};
  std::atomic<bool> told_of_pending{false};
  std::function<void(threading::Fiber&)> after_collection;

 private:
  unsigned workers_;
  std::deque<std::array<Ref, kRootsPerFiber>> roots_;
};

/// The built-in collectors that collect, and the plug-ins that HEDDLE_COLLECTORS lists with spaces between.
std::vector<std::string> collectors_under_test();

/// A heap small enough for the addresses that AddressSanitizer leaves free.
Config small_heap(size_t max_heap, std::string_view collector = "semispace:verify=true");

inline Ref& slot(Ref object, uint32_t offset) { return object->field<Ref>(offset); }
inline void store(Ref object, uint32_t offset, Ref value) { write_ref(object.get(), &slot(object, offset), value); }

}  // namespace heddle::gc
