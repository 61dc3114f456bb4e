#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace heddle::threading {

class Fiber;

inline constexpr size_t kCacheLine = 64;

/// The right to run one fiber at a time. Data kept per `index` needs no lock, but a fiber must fetch its worker
/// again after anything that may switch: a poll, a wait, or leaving native code.
class alignas(kCacheLine) Worker {
 public:
  [[nodiscard]] unsigned index() const { return index_; }

  /// The poll word: the running fiber's `host_frames_limit`, or zero when the fiber should call `poll`.
  [[nodiscard]] uintptr_t poll_limit() const { return poll_limit_.load(std::memory_order_relaxed); }

  /// Its address, for compiled code.
  [[nodiscard]] const void* poll_word() const { return &poll_limit_; }

 protected:
  explicit Worker(unsigned index) : index_(index) {}

  std::atomic<uintptr_t> poll_limit_{0};

 private:
  unsigned index_;
};

/// The fiber on the calling OS thread, or null. For crash handlers and entry points that are given no thread;
/// everything else passes its fiber along. Async-signal-safe.
Fiber* current_fiber();

}  // namespace heddle::threading
