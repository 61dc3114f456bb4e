#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gc/host.hpp"
#include "runtime/classes/metadata.hpp"
#include "runtime/classes/mutator.hpp"
#include "runtime/execution/frame.hpp"

namespace heddle::runtime {

/// One entry into a monitor that has not been left yet.
struct LockRecord {
  /// In `frame` when JNI took the lock, which no return releases.
  static constexpr uint32_t kNoFrame = 0;

  Ref object;
  /// The offset in the stack of the frame that took the lock.
  uint32_t frame : 31;
  /// An earlier record holds the same lock, so this one has nothing to release.
  bool is_recursive : 1;
};

/// State that JNI keeps for a thread.
class ThreadAttachment {
 public:
  virtual ~ThreadAttachment() = default;
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;
};

/// A Java thread: a fiber with frames, locks and a java.lang.Thread.
///
/// A thread that has ended is freed by the next collection, so a pointer to one is good until the next poll.
class Thread final : public Mutator, public LowAllocated<Thread> {
 public:
  using Body = std::function<void(Thread&)>;

  explicit Thread(Body body) : body_(std::move(body)) {}

  /// The youngest frame, at its address in the running fiber's stack.
  Frame* frame = nullptr;
  /// The java.lang.Thread. Null in the VM's own threads.
  Ref object;
  Ref scoped_value_cache;
  /// Oldest first.
  std::vector<LockRecord> locks;
  std::unique_ptr<ThreadAttachment> jni;
  /// Keeps alive the classes that the thread has seen on the stacks of others, while it describes them.
  std::vector<Unit*> inspected_units;
  /// LockSupport's permit.
  std::atomic<bool> park_permit = false;
  /// How often it has had to wait for a monitor, and has waited, slept or parked.
  uint32_t blocked_count = 0;
  uint32_t waited_count = 0;
  /// Whether the VM waits for it before it exits.
  bool is_daemon = true;
  /// The links of the list of live threads.
  Thread* previous = nullptr;
  Thread* next = nullptr;

  /// Youngest first. For the thread itself, or for anyone during a safepoint.
  FrameRange frames() const { return FrameRange(frame == nullptr ? nullptr : view(frame)); }

  /// What `LockRecord::frame` holds for the youngest frame. For the thread itself.
  uint32_t frame_offset() const {
    return static_cast<uint32_t>(reinterpret_cast<std::byte*>(frame) - host_frames_base());
  }

  /// Puts the sentinel frame on the stack that the fiber has just got.
  void begin_frames();

  /// In UTF-8. Does not collect.
  std::string name() const;

  bool interrupted() const override;

 private:
  void run() override;
  void finished() override;
  std::byte* host_frames_end() const override;
  threading::Site site() const override;

  Body body_;
};

}  // namespace heddle::runtime
