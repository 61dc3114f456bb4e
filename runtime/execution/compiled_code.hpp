#pragma once

// What the rest of the VM must know of compiled code to walk, scan and leave its frames.
//
// Compiled frames lie on the fiber's C stack. A run of them starts where C++ calls in, and is marked in the chain of
// Java frames by one `Frame` that records where the run's youngest frame stopped. Each frame is
//
//     [ return address ][ spill slots, `frame_size` bytes ][ the callee's return address ]
//
// Every call that can reach a safepoint is followed by an eight-byte no-op whose last four bytes lead to its `Site`, so
// a return address finds its record with no search. Invalidation turns the first four into a call.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Where a return address lies in a stack. It stands for the frame that made the call.
using ReturnSlot = const std::byte**;

/// A slow path saves the general registers, then the floating-point ones, in this many words under its return slot.
inline constexpr int kSavedRegisterCount = 32;

inline uint64_t& saved_register(ReturnSlot slot, unsigned number) {
  return *reinterpret_cast<uint64_t*>(slot - 1 - number);
}
inline uint64_t& spill_slot(ReturnSlot slot, unsigned index) { return *reinterpret_cast<uint64_t*>(slot + 1 + index); }

/// Part of one of a `CompiledCode`'s tables.
struct Extent {
  uint32_t first = 0;
  uint32_t count = 0;

  template <typename T>
  std::span<const T> in(const std::vector<T>& table) const {
    return {table.data() + first, count};
  }
};

/// Where a compiled frame keeps a value that the interpreter would need.
struct KeptValue {
  enum class Source : uint8_t { Register, Spill, Immediate, WideConstant, ObjectConstant, VirtualObject };

  /// A slot of an interpreted frame, locals first, or an offset in a virtual object.
  uint16_t place;
  BasicType type;
  Source source;
  /// The register's number, the bits, or an index into the table for `source`.
  uint32_t which;

  bool operator==(const KeptValue&) const = default;
};

/// The state of one method at a site. There are several if methods were inlined.
struct Scope {
  static constexpr int32_t kNoCaller = -1;
  /// The `bci` of a method that has not yet taken its own lock.
  static constexpr int32_t kBeforeEntry = -1;

  Method* method;
  int32_t caller;
  int32_t bci;
  uint16_t lock_count;
  uint16_t stack_depth;
  Extent values;
};

/// An object that escape analysis did not allocate.
struct VirtualObject {
  const Class* type;
  int32_t length;
  Extent values;
};

/// Why compiled code gave up a frame. As bits, they tell the next compilation what not to assume at a bytecode.
enum class TrapReason : uint8_t { None, Unreached, Unresolved, Exception, Receiver, Hoisted, Handler, Intrinsic };

/// What the interpreter does with the instruction at which it takes over a frame.
enum class Resume : uint8_t {
  Again,
  Throw,  ///< Throws the top operand there.
  /// Goes on after it, with so many slots of result.
  After,
  AfterOne,
  AfterTwo,
};

/// A place where a compiled frame can stop.
struct Site {
  /// The innermost, as an index.
  int32_t scope = 0;
  Extent virtual_objects;
  /// The spill slots that hold references, and the saved registers that do.
  Extent reference_slots;
  uint16_t reference_registers = 0;
  TrapReason reason = TrapReason::None;
  Resume resume = Resume::Again;
  /// An exception here meets a handler or a lock in this frame.
  bool catches = false;
  /// These two are for a seeded run. The second is how deep the innermost scope's `Frame` would lie past `depth`.
  bool is_step = false;
  uint16_t frame_depth = 0;
  /// From the start of the code. 0 for none, and the interpreter then deals with what the site catches.
  uint32_t handler_offset = 0;
  uint32_t return_offset = 0;
};

struct CompiledCode {
  /// How the four bytes after a call divide: the site's index, then the distance back to the start of the code.
  static constexpr unsigned kSiteIndexBits = 14;
  static constexpr size_t kSiteMarkSize = 8;

  Method* method = nullptr;
  /// The eight bytes before it hold a pointer to this record.
  const std::byte* start = nullptr;
  uint32_t frame_size = 0;
  /// Roots, which the code loads. They are weak unless a frame runs it: if one dies, so does the code.
  std::span<Ref> objects;
  /// Set by a collection that finds a frame of it.
  bool seen_on_stack = false;

  std::vector<Site> sites;
  std::vector<Scope> scopes;
  std::vector<KeptValue> values;
  std::vector<VirtualObject> virtual_objects;
  std::vector<uint64_t> wide_constants;
  std::vector<uint16_t> reference_slots;
};

/// A compiled frame that has stopped, or else the end of a run of them.
class CompiledFrame {
 public:
  CompiledFrame() = default;
  explicit CompiledFrame(ReturnSlot slot) : slot_(slot) {
    uint32_t mark = 0;
    std::memcpy(&mark, *slot + CompiledCode::kSiteMarkSize - sizeof mark, sizeof mark);
    if (mark == 0) return;
    const std::byte* start = *slot - (mark >> CompiledCode::kSiteIndexBits);
    code_ = reinterpret_cast<CompiledCode* const*>(start)[-1];
    site_ = &code_->sites[mark & ((1U << CompiledCode::kSiteIndexBits) - 1)];
  }

  /// False where C++ made the call.
  explicit operator bool() const { return code_ != nullptr; }
  ReturnSlot slot() const { return slot_; }
  CompiledCode& code() const { return *code_; }
  const Site& site() const { return *site_; }
  ReturnSlot caller_slot() const { return slot_ + 1 + code_->frame_size / sizeof(*slot_); }
  CompiledFrame caller() const { return CompiledFrame(caller_slot()); }

  /// In a seeded run, the last spill slot has the depth of the outermost scope's locals.
  uint32_t depth() const { return static_cast<uint32_t>(spill_slot(slot_, code_->frame_size / sizeof(*slot_) - 1)); }

  /// The bits of a value that is not a virtual object.
  uint64_t read(const KeptValue& value) const {
    switch (value.source) {
      case KeptValue::Source::Register: return saved_register(slot_, value.which);
      case KeptValue::Source::Spill: return spill_slot(slot_, value.which);
      case KeptValue::Source::WideConstant: return code_->wide_constants[value.which];
      case KeptValue::Source::ObjectConstant: return code_->objects[value.which].bits();
      default: return value.which;
    }
  }

 private:
  ReturnSlot slot_ = nullptr;
  CompiledCode* code_ = nullptr;
  const Site* site_ = nullptr;
};

}  // namespace heddle::runtime
