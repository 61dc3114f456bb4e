#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

/// Which slots of an interpreted frame hold references, on entry to each instruction of one method.
///
/// A slot counts if its type is a reference on every path (null and uninitialised objects included), live or not.
/// Slots are numbered with the `max_locals` locals first, then the operand stack from its bottom. The object is
/// immutable and trivially destructible, and points only into the arena.
class ReferenceMaps {
 public:
  using Slots = std::span<const uint32_t>;

  /// `method` must have code that is verified or trusted. Loads no class and reads no `StackMapTable`.
  ReferenceMaps(const ClassFile& file, const Member& method, std::pmr::memory_resource& arena);

  /// Whether control can reach an instruction at `bci`. The other queries require it.
  bool is_reachable(uint32_t bci) const { return row_of_bci_[bci] != kNoRow; }

  /// In slots.
  uint32_t stack_depth(uint32_t bci) const { return row(bci)[kDepthWord]; }

  /// Calls `visit(slot)` once for each reference, in ascending order. `visit` may update that slot.
  ///
  /// `locals` has `max_locals` values. Stack slots past `stack.size()` are left out, so a caller can omit arguments
  /// that a callee owns. Values are read only inside a `jsr` subroutine, where the return address (the bci to return
  /// to) tells which call's locals lie beneath.
  template <typename Visit>
  void for_each_reference(uint32_t bci, Slots locals, Slots stack, Visit&& visit) const {
    const size_t limit = max_locals_ + std::min<size_t>(stack.size(), stack_depth(bci));
    if (row(bci)[kSubroutinesWord] == 0) [[likely]] {
      for_each_bit(row(bci) + kHeaderWords, limit, visit);
    } else {
      for_each_bit(references_in_subroutine(bci, locals, stack).data(), limit, visit);
    }
  }

 private:
  class Builder;
  class CallerSearch;

  // A row is the stack depth, a position in `subroutines_` (0 outside any), and a bit for each slot.
  static constexpr size_t kDepthWord = 0;
  static constexpr size_t kSubroutinesWord = 1;
  static constexpr size_t kHeaderWords = 2;
  static constexpr uint16_t kNoRow = 0xffff;

  template <typename Visit>
  static void for_each_bit(const uint32_t* words, size_t limit, Visit& visit) {
    for (uint32_t base = 0; base < limit; base += 32) {
      for (uint32_t bits = words[base / 32]; bits != 0; bits &= bits - 1) {
        const uint32_t slot = base + std::countr_zero(bits);
        if (slot >= limit) return;
        visit(slot);
      }
    }
  }

  const uint32_t* row(uint32_t bci) const { return rows_ + row_of_bci_[bci] * (kHeaderWords + bitmap_words_); }
  std::vector<uint32_t> references_in_subroutine(uint32_t bci, Slots locals, Slots stack) const;

  uint32_t max_locals_;
  uint32_t bitmap_words_;
  const uint16_t* row_of_bci_ = nullptr;
  const uint32_t* rows_ = nullptr;
  const uint32_t* subroutines_ = nullptr;
};

}  // namespace heddle::classfile
