#include "gc/tracing/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <unordered_set>
#include <vector>

#include "gc/fatal.hpp"
#include "gc/tracing/group_worklist.hpp"

namespace heddle::gc {
namespace {

/// Has its own loop, apart from `Tracer`, so that it can name the holder of a bad slot and shares no bug with it.
class Verifier final : public RootVisitor {
 public:
  Verifier(RootSet& roots, const Collector& collector, const LargeSpace& large, std::string_view moment)
      : roots_(roots), large_(large), moment_(moment) {
    for (const std::span<std::byte> range : collector.occupied()) {
      regions_.push_back({reinterpret_cast<uintptr_t>(range.data()), range.size(),
                          std::vector<bool>(range.size() / kObjectAlignment)});
    }
  }

  void run() {
    roots_.host.visit_roots(*this);
    roots_.for_each_own([&](Ref& root) { visit({&root, 1}); });
    do {
      while (!unscanned_.empty()) {
        Object* object = unscanned_.back();
        unscanned_.pop_back();
        scan(object);
      }
    } while (groups_.visit_next(*this));
  }

  void visit(std::span<Ref> roots) override {
    for (const Ref& root : roots) check(nullptr, root);
  }
  void keep(RootGroup& group) override { groups_.mark(group); }

 private:
  struct Region {
    uintptr_t begin;
    size_t size;
    std::vector<bool> seen;
  };

  void scan(Object* object) {
    const Shape& shape = object->shape();
    if (shape.owner != nullptr) keep(*shape.owner);
    if (shape.is_reference()) check(object, roots_.references.referent(object));
    for_each_slot(object, [&](const Ref& slot) { check(object, slot); });
  }

  void check(const Object* holder, const Ref& slot) {
    if (!slot) return;
    Object* object = slot.get();
    if (const size_t room = large_.size_at(slot)) {
      if (seen_large_.insert(object).second) admit(holder, slot, room);
      return;
    }
    const auto address = reinterpret_cast<uintptr_t>(object);
    const auto region = std::find_if(regions_.begin(), regions_.end(),
                                     [&](const Region& each) { return address - each.begin < each.size; });
    if (region == regions_.end()) fail(holder, slot, "is outside the occupied heap");

    const size_t offset = address - region->begin;
    auto seen = region->seen[offset / kObjectAlignment];
    if (seen) return;
    seen = true;
    admit(holder, slot, std::min(region->size - offset, kLargeObjectSize - 1));
  }

  void admit(const Object* holder, const Ref& slot, size_t room) {
    Object* object = slot.get();
    if (!has_shape(object)) fail(holder, slot, "has no valid shape");
    const size_t size = size_of(object);
    if (size < Object::kHeaderSize || size % kObjectAlignment != 0 || size > room) {
      fail(holder, slot, "has an impossible size");
    }
    unscanned_.push_back(object);
  }

  static bool has_shape(const Object* object) {
    return object->shape_word >= kLowestAddress && object->shape_word % alignof(Shape) == 0 &&
           object->shape().kind <= ShapeKind::Phantom;
  }

  [[noreturn]] void fail(const Object* holder, const Ref& slot, std::string_view problem) const {
    const auto slot_address = reinterpret_cast<uintptr_t>(&slot);
    const auto holder_address = reinterpret_cast<uintptr_t>(holder);
    const std::string place = holder == nullptr
                                  ? fmt::format("the root at {:#x}", slot_address)
                                  : fmt::format("offset {} of object {:#x} (shape {:#x})",
                                                slot_address - holder_address, holder_address, holder->shape_word);
    fatal(fmt::format("heap verification failed {}: {} holds {:#x}, which {}", moment_, place,
                      reinterpret_cast<uintptr_t>(slot.get()), problem));
  }

  RootSet& roots_;
  const LargeSpace& large_;
  std::unordered_set<Object*> seen_large_;
  std::string_view moment_;
  std::vector<Region> regions_;
  std::vector<Object*> unscanned_;
  GroupWorklist groups_;
};

}  // namespace

void verify_heap(RootSet& roots, const Collector& collector, const LargeSpace& large, std::string_view moment) {
  Verifier(roots, collector, large, moment).run();
}

}  // namespace heddle::gc
