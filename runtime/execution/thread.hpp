#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gc/allocation_buffer.hpp"
#include "gc/host.hpp"
#include "runtime/classes/metadata.hpp"
#include "runtime/classes/mutator.hpp"
#include "runtime/execution/activation.hpp"
#include "runtime/execution/frame.hpp"
#include "runtime/execution/lock_stack.hpp"

namespace heddle::runtime {

/// What compiled code keeps at hand, at the address in its thread register. Set on every way into such code, since the
/// fiber may have changed workers or C stacks meanwhile.
struct CompiledContext {
  /// Called by a site that has been invalidated.
  const void* deoptimise = nullptr;
  const void* poll_word = nullptr;
  gc::AllocationBuffer* buffer = nullptr;
  /// The stack pointer plus the poll word must exceed this, which tests for overflow and for a request at once.
  uintptr_t entry_bound = 0;
  /// Back-edges until the next that polls, where not all do.
  int32_t poll_countdown = 0;

  // The rest is for a seeded run. runtime/jit/depths.hpp explains the depths.

  /// Steps that may be taken with no word to the watcher, in either tier. Compiled code holds it in a register.
  uint32_t steps_left = 0;
  /// Of the locals of the method that is about to be called, and the most at which compiled code may start.
  uint32_t callee_depth = 0;
  uint32_t most_depth = 0;
  /// From the offset of the youngest frame to its depth.
  int32_t depth_bias = 0;
  /// Compiled code was left between a step and its instruction, so the interpreter must not take the step again.
  bool has_stepped = false;
  /// The youngest scope counts a lock that has no record yet.
  bool is_about_to_lock = false;
};

/// State that JNI keeps for a thread.
class ThreadAttachment {
 public:
  virtual ~ThreadAttachment() = default;
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;
};

/// A Java thread: a fiber with frames, locks and a java.lang.Thread.
///
/// A thread that has ended is soon reused or freed, so a pointer to one is good until the next poll. There may be
/// millions, so what few of them need lies behind a pointer. Its neighbours in memory may run on other workers.
class alignas(threading::kCacheLine) Thread final : public Mutator, public LowAllocated<Thread> {
 public:
  using Body = void (*)(Thread&);

  explicit Thread(Body body) : body_(body) {}

  /// How often it has had to wait for a monitor.
  uint32_t blocked_count = 0;
  /// The youngest frame, at its address in the running fiber's stack.
  Frame* frame = nullptr;
  /// The java.lang.Thread. Null in the VM's own threads.
  Ref object;
  Ref scoped_value_cache;
  LockStack locks;
  [[no_unique_address]] CompiledContext compiled;
  /// Which list of live threads it is on.
  uint16_t list = 0;
  /// Roots of a C++ caller that needs more than a few: see `ExtraRoots`.
  std::vector<Ref>* extra_roots = nullptr;
  std::unique_ptr<ThreadAttachment> jni;
  /// Keeps alive the classes that the thread has seen on the stacks of others, while it describes them.
  std::unique_ptr<std::vector<Unit*>> inspected_units;
  /// LockSupport's permit.
  std::atomic<bool> park_permit = false;
  /// Whether the VM waits for it before it exits.
  bool is_daemon = true;
  /// Whether it has ever waited to read a socket, and whether it has also written to one since its last read.
  bool waits_for_sockets = false;
  bool expects_reply = false;
  /// How often it has waited, slept or parked.
  uint32_t waited_count = 0;
  /// Its neighbours on its list.
  LowPointer<Thread> previous;
  LowPointer<Thread> next;

  /// Youngest first. For the thread itself, or for anyone during a safepoint.
  Activation frames() const { return Activation(*this); }

  /// What `LockRecord::frame` holds for the youngest frame. For the thread itself.
  uint32_t frame_offset() const {
    return static_cast<uint32_t>(reinterpret_cast<std::byte*>(frame) - host_frames_base());
  }

  /// In a seeded run: what that would be if every frame were interpreted.
  uint32_t depth() const { return frame_offset() + compiled.depth_bias; }

  /// Makes `inspected_units` if there is none yet.
  std::vector<Unit*>& inspected();

  /// Puts the sentinel frame on the stack that the fiber has just got.
  void begin_frames();

  /// In UTF-8. Does not collect.
  std::string name() const override;

  bool interrupted() const override;

 private:
  void run() override;
  void finished() override;
  std::byte* host_frames_end() const override;
  threading::Site site() const override;

  Body body_;
};

static_assert(sizeof(Thread) <= 5 * threading::kCacheLine, "another line would cost each parked thread a tenth more");

/// Any number of roots for the length of a C++ scope, which must run no Java code.
class ExtraRoots {
 public:
  explicit ExtraRoots(Thread& thread) : thread_(thread) { thread.extra_roots = new std::vector<Ref>; }
  ExtraRoots(const ExtraRoots&) = delete;
  ~ExtraRoots() { delete std::exchange(thread_.extra_roots, nullptr); }

  std::vector<Ref>& operator*() const { return *thread_.extra_roots; }
  std::vector<Ref>* operator->() const { return thread_.extra_roots; }

 private:
  Thread& thread_;
};

}  // namespace heddle::runtime
