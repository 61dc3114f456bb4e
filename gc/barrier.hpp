#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/object.hpp"

namespace heddle::gc {

/// What must follow a store of a reference into an object.
enum class BarrierKind : uint8_t {
  None,
  /// `if (cards[slot >> card_shift] != dirty_card) cards[slot >> card_shift] = dirty_card`, with no poll before it.
  /// It may be left out for an object that came from a buffer, or is smaller than `kAlwaysYoungSize`, if there has
  /// been no poll since it was made.
  CardMark,
};

inline constexpr size_t kAlwaysYoungSize = 1024;

/// How compiled code may allocate without a call.
enum class AllocationPath : uint8_t {
  BumpPointer,  ///< As `AllocationBuffer::try_allocate` does, in the buffer of the current worker.
};

/// What a collector asks of the code that uses its heap, as data that a compiler can inline.
struct CollectorTraits {
  BarrierKind barrier;
  AllocationPath allocation;
  /// For `CardMark`: indexed by a slot's whole address, shifted. It is constant for the life of the heap, and lies
  /// below 2 GiB, where it fits a displacement, unless there was no room there.
  uint8_t* cards = nullptr;
  uint8_t card_shift = 0;
  uint8_t dirty_card = 0;
};

inline constexpr unsigned kCardShift = 9;
inline constexpr uint8_t kDirtyCard = 1;

/// A byte for each card of the addresses that a `Ref` reaches. Null until a collector asks for card marking.
extern uint8_t* card_table;

inline uint8_t* card_of(const void* address) {
  return card_table + (reinterpret_cast<uintptr_t>(address) >> kCardShift);
}

/// Tests first, so that workers which store into neighbouring objects do not fight over a line of the table.
inline void mark_card(uint8_t* card) {
  if (__atomic_load_n(card, __ATOMIC_RELAXED) != kDirtyCard) __atomic_store_n(card, kDirtyCard, __ATOMIC_RELAXED);
}

/// Reports that `count` slots of `holder`, from `slot` on, were written other than by `write_ref`: by a
/// compare-and-set, an array copy or a clone. No poll may come between the write and this call.
inline void after_write(Object* holder, Ref* slot, size_t count = 1) {
  if (card_table == nullptr || holder == nullptr || count == 0) return;
  uint8_t* const last = card_of(slot + count - 1);
  for (uint8_t* card = card_of(slot); card <= last; ++card) mark_card(card);
}

/// Stores a reference in an object. The store releases, so whoever reads the reference finds the header set.
inline void write_ref(Object* holder, Ref* slot, Ref value) {
  __atomic_store_n(reinterpret_cast<uint32_t*>(slot), value.bits(), __ATOMIC_RELEASE);
  after_write(holder, slot);
}

}  // namespace heddle::gc
