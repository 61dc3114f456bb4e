#pragma once

#include <atomic>
#include <cstdint>

namespace heddle::threading {

class Fiber;
class Monitor;

enum class WaitReason : uint8_t { None, Monitor, Notification, Park, Sleep, ClassInit, ClassLoad, Io, Service };

/// What a fiber waits for: one edge of the wait-for graph. At most one of `monitor` and `owner` is set.
struct WaitRecord {
  WaitReason reason = WaitReason::None;
  bool timed = false;
  const Monitor* monitor = nullptr;
  Fiber* owner = nullptr;
};

/// A record packed in one word, so that a racing reader never sees parts of two.
class AtomicWaitRecord {
 public:
  void store(const WaitRecord& record) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(record.monitor) | reinterpret_cast<uintptr_t>(record.owner);
    word_.store(address << kAddressShift | (record.owner != nullptr ? kIsOwner : 0) | (record.timed ? kTimed : 0) |
                    static_cast<uintptr_t>(record.reason),
                std::memory_order_release);
  }

  [[nodiscard]] WaitRecord load() const {
    const uintptr_t word = word_.load(std::memory_order_acquire);
    const uintptr_t address = word >> kAddressShift;
    const bool is_owner = (word & kIsOwner) != 0;
    return {static_cast<WaitReason>(word & kReasonMask), (word & kTimed) != 0,
            reinterpret_cast<const Monitor*>(is_owner ? 0 : address), reinterpret_cast<Fiber*>(is_owner ? address : 0)};
  }

 private:
  friend class Waiting;

  static constexpr uintptr_t kReasonMask = 0x3f;
  static constexpr uintptr_t kTimed = 0x40;
  static constexpr uintptr_t kIsOwner = 0x80;
  static constexpr int kAddressShift = 8;

  std::atomic<uintptr_t> word_{0};
};

}  // namespace heddle::threading
