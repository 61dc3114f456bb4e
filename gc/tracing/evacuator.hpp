#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "gc/object.hpp"
#include "gc/tracing/tracer.hpp"

namespace heddle::gc {

/// The base of a policy that copies the live objects of one address range. Its `keep` calls `evacuate`.
///
/// The original of a copied object has `kForwarded` for a shape and the copy's `Ref` for a lock word. Among several
/// threads, the one that swaps the shape for `kBeingCopied` copies the object, and the others wait for it.
class Evacuator : public TracePolicy {
 public:
  static constexpr bool kParallel = true;

  explicit Evacuator(RefRange condemned) : condemned_(condemned) {}

  void share() { is_shared_ = true; }
  bool condemns(Ref ref) const { return condemned_.contains(ref); }

  static bool update(Ref& slot) {
    if (slot->shape_word != kForwarded) return false;
    slot = Ref::from_bits(slot->lock_word);
    return true;
  }

 protected:
  /// Unless that has been done, copies the slot's object to the memory that `place(size)` returns.
  template <typename Place>
  [[gnu::always_inline]] bool evacuate(Ref& slot, Place place) {
    Object* object = slot.get();
    const uint32_t shape_word = is_shared_ ? seize(object) : object->shape_word;
    if (shape_word == kForwarded) {
      slot = Ref::from_bits(object->lock_word);
      return false;
    }
    const size_t size = size_of(object, *reinterpret_cast<const Shape*>(uintptr_t{shape_word}));
    auto* copy = reinterpret_cast<Object*>(place(size));
    copy->shape_word = shape_word;
    copy_after_shape(copy, object, size);
    object->lock_word = Ref(copy).bits();
    __atomic_store_n(&object->shape_word, kForwarded, __ATOMIC_RELEASE);
    slot = Ref(copy);
    return true;
  }

 private:
  static constexpr uint32_t kForwarded = 1;
  static constexpr uint32_t kBeingCopied = 2;

  /// Returns `kForwarded`, or the shape word of an object that the caller must copy.
  [[gnu::always_inline]] static uint32_t seize(Object* object) {
    for (;; __builtin_ia32_pause()) {
      uint32_t word = __atomic_load_n(&object->shape_word, __ATOMIC_ACQUIRE);
      if (word == kForwarded) return word;
      if (word != kBeingCopied && __atomic_compare_exchange_n(&object->shape_word, &word, kBeingCopied, false,
                                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        return word;
      }
    }
  }

  /// Objects have at least 16 bytes and most have few more, so two overlapping moves beat a loop or a call.
  [[gnu::always_inline]] static void copy_after_shape(Object* copy, Object* original, size_t size) {
    copy->lock_word = original->lock_word;
    std::byte* to = &copy->field<std::byte>(8);
    const std::byte* from = &original->field<std::byte>(8);
    const size_t rest = size - 8;
    const auto move_both_ends = [&](size_t width) __attribute__((always_inline)) {
      std::memcpy(to, from, width);
      std::memcpy(to + rest - width, from + rest - width, width);
    };
    if (rest <= 16) {
      move_both_ends(8);
    } else if (rest <= 32) {
      move_both_ends(16);
    } else if (rest <= 64) {
      move_both_ends(32);
    } else {
      std::memcpy(to, from, rest);
    }
  }

  RefRange condemned_;
  bool is_shared_ = false;
};

}  // namespace heddle::gc
