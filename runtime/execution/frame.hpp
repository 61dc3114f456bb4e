#pragma once

// A Java frame. Frames grow upwards from the origin of the fiber's stack:
//
//     [ locals, arguments first ][ Frame ][ operand stack ]
//
// A call's arguments stay where the caller pushed them and become the callee's first locals. Links are distances, so a
// stack can be walked wherever its bytes are, in place or in a saved copy.

#include <cstddef>
#include <cstdint>

#include "runtime/classes/class.hpp"
#include "runtime/classes/metadata.hpp"
#include "runtime/execution/compiled_code.hpp"

namespace heddle::runtime {

/// Quickened code has one cell for each byte of bytecode, so a bci and a cell convert by arithmetic.
inline constexpr uint32_t kCellSize = 4;

/// The compressed address of the cell for bci 0. A synchronized method enters one cell earlier, where it locks.
inline uint32_t first_cell(const Method& method) {
  return method.entry.load(std::memory_order_relaxed) + (method.is_synchronized() ? kCellSize : 0);
}

struct Frame {
  /// Set in `cell` while an exception looks for its handler, when the operand stack holds nothing valid.
  static constexpr uint32_t kOperandsDiscarded = 1;

  static constexpr uint32_t kSentinel = 0;
  static constexpr uint32_t kCompiledRun = 1;

  /// Compressed; or `kSentinel` at the bottom of the stack; or `kCompiledRun` in a frame that stands for compiled ones.
  /// There `cell` and `return_cell` together are `last_compiled`, and the last field leads to the memory that it owns.
  uint32_t method_word;
  /// The cell being executed, compressed. Stored before anything that may walk the stack.
  uint32_t cell;
  /// Where the caller resumes, compressed, or 0 if C++ made the call.
  uint32_t return_cell;
  /// Bytes back to the caller's Frame, and to the caller's locals.
  uint32_t caller_distance;
  uint32_t caller_locals_distance;

  bool is_sentinel() const { return method_word == kSentinel; }
  bool marks_compiled_run() const { return method_word == kCompiledRun; }
  bool has_method() const { return method_word > kCompiledRun; }
  Method& method() const { return *expand<Method>(method_word); }
  Frame* caller() { return reinterpret_cast<Frame*>(reinterpret_cast<std::byte*>(this) - caller_distance); }
  Slot* locals() {
    return reinterpret_cast<Slot*>(this) - (has_method() ? method().max_locals : caller_locals_distance / sizeof(Slot));
  }
  Slot* operands() { return reinterpret_cast<Slot*>(this + 1); }

  /// The first byte that the frame cannot use.
  std::byte* end() {
    return reinterpret_cast<std::byte*>(this) + (has_method() ? method().frame_extent : sizeof(Frame));
  }

  /// The youngest compiled frame of the run, stored whenever that calls out.
  ReturnSlot last_compiled() const {
    ReturnSlot slot = nullptr;
    std::memcpy(&slot, &cell, sizeof slot);
    return slot;
  }
  void set_last_compiled(ReturnSlot slot) { std::memcpy(&cell, &slot, sizeof slot); }

  uint32_t bci() const {
    const uint32_t first = first_cell(method());
    return cell < first ? 0 : (cell - first) / kCellSize;
  }
};

}  // namespace heddle::runtime
