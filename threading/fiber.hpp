#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

#include "threading/internal/fiber_control.hpp"
#include "threading/wait_record.hpp"
#include "threading/worker.hpp"

namespace heddle::threading {

/// Where a fiber stands, in the host's terms.
struct Site {
  std::string thread;
  std::string method;
  int bci = -1;
  int line = -1;
  /// The youngest few frames, from `method` down.
  std::vector<std::string> stack{};
};

/// Mapped beyond `host_frames_limit`, so that the host has room to handle an overflow.
inline constexpr size_t kHostFramesReserve = size_t{64} << 10;
/// `native_stack_low` is true with less than this left for C frames.
inline constexpr size_t kNativeStackReserve = size_t{96} << 10;

/// A thread of the host (the VM), which derives from this class.
///
/// Its stack is `[guard][C frames, growing down <-|origin|-> host frames, growing up]`, so its live bytes are one
/// range. They may be moved away while it is suspended: nothing else may point into them, except through `view`.
class Fiber {
 public:
  static constexpr int kNormalPriority = 5;

  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  virtual ~Fiber() { delete[] control_.saved; }

  /// The body. No exception may leave it.
  virtual void run() = 0;

  /// Called off the fiber's stack after `run`, while its worker still holds up safepoints. It may `unpark` with this
  /// fiber as `self`, but not wait or poll. The library never touches the fiber afterwards, but other fibers may still
  /// be about to unpark it, so free it only during a later safepoint.
  virtual void finished() {}

  /// Ends interruptible waits. An interrupter makes this true and then calls `unpark`.
  [[nodiscard]] virtual bool interrupted() const { return false; }

  /// One past the last live byte of host frames. Called on any worker while the fiber is suspended.
  [[nodiscard]] virtual std::byte* host_frames_end() const { return host_frames_base(); }

  /// Called inside a safepoint whose record somebody will read, on the fiber that was last to stop.
  [[nodiscard]] virtual Site site() const { return {}; }

  /// For statistics and timelines. Called by `spawn`, by `refresh_name`, or by a worker that is about to run the fiber.
  [[nodiscard]] virtual std::string name() const { return {}; }

  /// Only while the fiber runs, and not in native code.
  [[nodiscard]] Worker& worker() const { return *control_.worker; }

  /// Any thread may ask.
  [[nodiscard]] WaitRecord wait() const { return control_.wait.load(); }

  /// A hint for the policy.
  [[nodiscard]] int priority() const { return priority_.load(std::memory_order_relaxed); }
  void set_priority(int priority) { priority_.store(static_cast<int8_t>(priority), std::memory_order_relaxed); }

  /// A few bytes for the policy alone, all zero at first.
  template <class State>
  [[nodiscard]] State& policy_state() {  // NOLINTNEXTLINE(misc-redundant-expression)
    static_assert(sizeof(State) <= sizeof control_.policy_state && alignof(State) <= alignof(int64_t));
    static_assert(std::is_trivial_v<State>);
    return *std::launder(reinterpret_cast<State*>(control_.policy_state.data()));
  }

  /// A background fiber's timers do not keep `SchedulerHooks::all_blocked` away, and running it does not re-arm that
  /// hook. Set it before `spawn`, or from the fiber itself.
  [[nodiscard]] bool background() const { return background_; }
  void set_background(bool background) { background_ = background; }

  /// See `summon`. Only the fiber itself may end it.
  [[nodiscard]] bool is_summoned() const { return control_.is_summoned.load(std::memory_order_relaxed); }
  void end_summons() { control_.is_summoned.store(false, std::memory_order_relaxed); }

  /// The three below are fixed from the start of `run`, which is when the fiber gets its stack.
  [[nodiscard]] bool has_stack() const { return control_.stack != nullptr; }
  [[nodiscard]] std::byte* host_frames_base() const { return control_.stack->origin; }
  [[nodiscard]] std::byte* host_frames_limit() const { return control_.stack->limit; }

  /// Only the fiber itself may ask these two.
  [[nodiscard]] const std::byte* native_stack_limit() const { return control_.native_bottom + kNativeStackReserve; }
  [[nodiscard]] bool native_stack_low() const {
    return static_cast<const std::byte*>(__builtin_frame_address(0)) < native_stack_limit();
  }

  /// Where the bytes at `address` in this fiber's stack are now: in place, or in the saved copy. Any other address
  /// comes back unchanged. Valid during a safepoint, when no stack changes hands.
  template <class T>
  [[nodiscard]] T* view(T* address) const {
    if (control_.saved == nullptr) return address;
    if (control_.is_packed) unpack_stack();
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(host_frames_base() - control_.saved_below);
    return offset <= control_.saved_size ? reinterpret_cast<T*>(control_.saved + offset) : address;
  }

  /// For this library only.
  FiberControl& control() { return control_; }

 private:
  void unpack_stack() const;

  FiberControl control_;
  std::atomic<int8_t> priority_{kNormalPriority};
  bool background_ = false;
};

/// Publishes what the calling fiber waits for, over one logical wait however often it parks. Scopes nest.
class Waiting {
 public:
  Waiting(Fiber& self, const WaitRecord& record)
      : record_(self.control().wait), outer_(record_.word_.load(std::memory_order_relaxed)) {
    record_.store(record);
  }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() { record_.word_.store(outer_, std::memory_order_release); }

 private:
  AtomicWaitRecord& record_;
  uintptr_t outer_;
};

}  // namespace heddle::threading
