#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "threading/wait_record.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define HEDDLE_ASAN 1
#elif defined(__SANITIZE_THREAD__)
#define HEDDLE_TSAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HEDDLE_ASAN 1
#elif __has_feature(thread_sanitizer)
#define HEDDLE_TSAN 1
#endif
#endif

namespace heddle::threading {

struct Account;
class Carrier;
class Worker;

/// The addresses of one stack: `[guard][bottom.. C frames <-|origin|-> host frames ..limit][reserve]`.
struct StackBounds {
  std::byte* bottom = nullptr;
  std::byte* origin = nullptr;
  std::byte* limit = nullptr;
};

/// A suspended flow of control, and what a sanitizer needs to know in order to follow a switch to it.
struct Context {
  void* sp = nullptr;
#ifdef HEDDLE_ASAN
  const void* stack_bottom = nullptr;
  size_t stack_size = 0;
#endif
#ifdef HEDDLE_TSAN
  void* tsan_fiber = nullptr;
#endif
};

enum class ParkState : uint8_t { Awake, Permit, Parked };

/// Which list of a monitor or descriptor holds a fiber, or why it was taken off.
enum class NodeState : uint8_t { Detached, Waiting, Entering, Successor, Granted, Cancelled };

/// The library's part of a fiber. Every list that a fiber can be on links through here, never through its stack.
struct FiberControl {
  static constexpr uint32_t kNoTimer = UINT32_MAX;

  Context context;
  Worker* worker = nullptr;
  /// The OS thread that ran the fiber last. While `pins` is not zero, no other may.
  Carrier* carrier = nullptr;
  StackBounds* stack = nullptr;
  /// The lowest address for C frames, which a bound fiber may have on a stack other than `stack`.
  const std::byte* native_bottom = nullptr;
  /// The live bytes while another fiber has the stack. They belong at `origin - saved_below`.
  std::byte* saved = nullptr;
  uint32_t saved_below = 0;
  uint32_t saved_size = 0;

  Fiber* next_ready = nullptr;
  alignas(int64_t) std::array<std::byte, 16> policy_state{};
  /// Null unless events are recorded.
  Account* account = nullptr;

  AtomicWaitRecord wait;
  Fiber* next_waiter = nullptr;
  Fiber* previous_waiter = nullptr;
  uint32_t timer_slot = kNoTimer;
  uint32_t pins = 0;
  std::atomic<ParkState> park_state{ParkState::Awake};
  std::atomic<NodeState> node_state{NodeState::Detached};
  std::atomic<bool> running{false};
  std::atomic<bool> io_cancelled{false};
  std::atomic<bool> is_summoned{false};
  uint16_t io_events = 0;
  /// How often the fiber was woken to enter its monitor and found it taken again.
  uint8_t lost_races = 0;
  bool stopping_world = false;
  bool bound = false;
  bool on_carrier_stack = false;
  /// Whether `saved` is in the form that `pack_saved_bytes` gives it.
  bool is_packed = false;
  /// Whether it is in some worker's `fibers_that_ran`.
  bool has_run = false;
  bool has_finished = false;
};

}  // namespace heddle::threading
