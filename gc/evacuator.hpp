#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "gc/object.hpp"

namespace heddle::gc {

/// A `Tracer` policy that copies the live objects of one address range, breadth first. The copies are their own queue.
///
/// The original of a copied object has `kForwarded` for a shape and the copy's `Ref` for a lock word.
/// There is no prefetching: it helps only the first copy of a scattered graph, and slows every later one.
class Evacuator {
 public:
  /// There must be room at `destination` for everything that is live between `begin` and `end`.
  Evacuator(const std::byte* begin, const std::byte* end, std::byte* destination)
      : first_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(begin) >> kRefShift)),
        extent_(static_cast<uint32_t>((end - begin) >> kRefShift)),
        scan_(destination),
        top_(destination) {}

  [[gnu::always_inline]] void keep(Ref& slot) {
    if (!is_condemned(slot)) return;
    Object* object = slot.get();
    if (object->shape_word != kForwarded) {
      const size_t size = size_of(object);
      copy(top_, reinterpret_cast<const std::byte*>(object), size);
      object->shape_word = kForwarded;
      object->lock_word = Ref(reinterpret_cast<Object*>(top_)).bits();
      top_ += size;
    }
    slot = Ref::from_bits(object->lock_word);
  }

  [[gnu::always_inline]] Object* next_unscanned() {
    if (scan_ == top_) return nullptr;
    auto* object = reinterpret_cast<Object*>(scan_);
    scan_ += size_of(object);
    return object;
  }

  bool update(Ref& slot) const {
    if (!is_condemned(slot)) return true;
    if (slot->shape_word != kForwarded) return false;
    slot = Ref::from_bits(slot->lock_word);
    return true;
  }

  /// The end of the copies.
  std::byte* top() const { return top_; }

 private:
  static constexpr uint32_t kForwarded = 1;

  /// One unsigned comparison rejects null and a slot that has been updated already.
  bool is_condemned(Ref ref) const { return ref.bits() - first_ < extent_; }

  /// Objects have at least 16 bytes and most have few more, so two overlapping moves beat a loop or a call.
  [[gnu::always_inline]] static void copy(std::byte* to, const std::byte* from, size_t size) {
    if (size <= 32) [[likely]] {
      std::memcpy(to, from, 16);
      std::memcpy(to + size - 16, from + size - 16, 16);
    } else if (size <= 64) {
      std::memcpy(to, from, 32);
      std::memcpy(to + size - 32, from + size - 32, 32);
    } else {
      std::memcpy(to, from, size);
    }
  }

  uint32_t first_;
  uint32_t extent_;
  std::byte* scan_;
  std::byte* top_;
};

}  // namespace heddle::gc
