#include "gc/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "gc/fatal.hpp"
#include "gc/group_worklist.hpp"

namespace heddle::gc {
namespace {

/// Has its own loop, apart from `Tracer`, so that it can name the holder of a bad slot and shares no bug with it.
class Verifier final : public RootVisitor {
 public:
  Verifier(RootSet& roots, const Collector& collector, std::string_view moment) : roots_(roots), moment_(moment) {
    for (const std::span<std::byte> range : collector.occupied()) {
      regions_.push_back({reinterpret_cast<uintptr_t>(range.data()), range.size(),
                          std::vector<bool>(range.size() / kObjectAlignment)});
    }
  }

  void run() {
    roots_.visit_strong(*this);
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
    const auto address = reinterpret_cast<uintptr_t>(object);
    const auto region = std::find_if(regions_.begin(), regions_.end(),
                                     [&](const Region& each) { return address - each.begin < each.size; });
    if (region == regions_.end()) fail(holder, slot, "is outside the occupied heap");

    const size_t offset = address - region->begin;
    auto seen = region->seen[offset / kObjectAlignment];
    if (seen) return;
    seen = true;
    if (!has_shape(object)) fail(holder, slot, "has no valid shape");
    const size_t size = size_of(object);
    if (size < Object::kHeaderSize || size % kObjectAlignment != 0 || size > region->size - offset) {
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
  std::string_view moment_;
  std::vector<Region> regions_;
  std::vector<Object*> unscanned_;
  GroupWorklist groups_;
};

}  // namespace

void verify_heap(RootSet& roots, const Collector& collector, std::string_view moment) {
  Verifier(roots, collector, moment).run();
}

}  // namespace heddle::gc
