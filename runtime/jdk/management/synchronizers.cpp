#include "runtime/jdk/management/synchronizers.hpp"

#include <bitset>
#include <unordered_set>

#include "runtime/execution/roots.hpp"
#include "runtime/execution/wait_graph.hpp"

namespace heddle::runtime {
namespace {

/// Yields each strongly reachable object once, and changes nothing in the heap.
class ReachableObjects final : public gc::RootVisitor {
 public:
  ReachableObjects() { heap_host().visit_roots(*this); }

  /// Null at the end.
  Object* next() {
    while (!groups_.empty()) {
      gc::RootGroup* group = groups_.back();
      groups_.pop_back();
      group->visit_roots(*this);
    }
    if (objects_.empty()) return nullptr;
    Object* object = objects_.back().get();
    objects_.pop_back();
    if (object->shape().owner != nullptr) keep(*object->shape().owner);
    gc::for_each_slot(object, [&](Ref slot) { reach(slot); });
    return object;
  }

  void visit(std::span<Ref> roots) override {
    for (const Ref root : roots) reach(root);
  }

  void keep(gc::RootGroup& group) override {
    if (seen_groups_.insert(&group).second) groups_.push_back(&group);
  }

 private:
  static constexpr uint32_t kRefsPerPage = 1 << 16;

  void reach(Ref ref) {
    if (!ref) return;
    auto seen = seen_pages_[ref.bits() / kRefsPerPage][ref.bits() % kRefsPerPage];
    if (!seen) objects_.push_back(ref);
    seen = true;
  }

  std::unordered_map<uint32_t, std::bitset<kRefsPerPage>> seen_pages_;
  std::unordered_set<gc::RootGroup*> seen_groups_;
  std::vector<Ref> objects_;
  std::vector<gc::RootGroup*> groups_;
};

}  // namespace

SynchronizersByOwner find_owned_synchronizers() {
  SynchronizersByOwner owned;
  ReachableObjects objects;
  while (Object* object = objects.next()) {
    if (const Object* owner = synchronizer_owner(object)) owned[owner].push_back(object);
  }
  return owned;
}

}  // namespace heddle::runtime
