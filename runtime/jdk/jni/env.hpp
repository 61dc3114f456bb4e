#pragma once

#include <jni.h>

#include <new>
#include <type_traits>

#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/thread.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/jdk/jni/references.hpp"
#include "threading/native.hpp"

namespace heddle::runtime::jni {

/// A thread's JNIEnv. It belongs to the fiber, whichever OS thread carries that.
class Env final : public ThreadAttachment, public JNIEnv {
 public:
  explicit Env(Thread& owner);

  /// Makes it on first use. Does not collect.
  static Env& of(Thread& thread) {
    if (thread.jni == nullptr) thread.jni = std::make_unique<Env>(thread);
    return static_cast<Env&>(*thread.jni);
  }

  /// That of the thread whose native code is the caller, or null if this OS thread is not attached.
  static Env* current();

  /// The fiber must be pinned or bound for as long as native code runs.
  void enter_native();
  void leave_native();

  Object* resolve(jobject reference) const {
    if (reference == nullptr) return nullptr;
    return kind_of(reference) >= JNIGlobalRefType ? global_root(reference)->get() : locals.get(reference);
  }

  /// Converts between a JNI value and the bits that slots and results hold.
  template <typename T>
  T to_jni(uint64_t bits) {
    if constexpr (std::is_pointer_v<T>) {
      return locals.add(from_bits<Object*>(bits));
    } else {
      return from_bits<T>(bits);
    }
  }
  template <typename T>
  uint64_t from_jni(T value) const {
    if constexpr (std::is_pointer_v<T>) {
      return to_bits(resolve(value));
    } else {
      return to_bits(value);
    }
  }

  void visit_roots(gc::RootVisitor& visitor) override { locals.visit_roots(visitor); }

  Thread& thread;
  LocalReferences locals;
  /// The local frames that `PopLocalFrame` must leave, since the VM pushed the last of them.
  size_t fixed_frames = 0;
};

/// A call from the VM into native code. It holds that code's local references.
class NativeFrame {
 public:
  explicit NativeFrame(Env& env) : env_(env), depth_(env.locals.depth()), outer_fixed_frames_(env.fixed_frames) {
    env_.locals.push_frame();
    env_.fixed_frames = depth_ + 1;
  }
  NativeFrame(const NativeFrame&) = delete;
  ~NativeFrame() {
    env_.locals.pop_to(depth_);
    env_.fixed_frames = outer_fixed_frames_;
  }

  /// Runs `code` in native state, and throws the exception that it leaves pending.
  template <typename Code>
  void run(const Code& code) {
    const threading::Pinned pinned(env_.thread);
    env_.enter_native();
    code();
    env_.leave_native();
    if (env_.thread.pending_exception) throw JavaException{};
  }

 private:
  Env& env_;
  size_t depth_;
  size_t outer_fixed_frames_;
};

/// A call from native code into the VM.
class InVm {
 public:
  explicit InVm(Env& env) : env_(env) { env_.leave_native(); }
  InVm(const InVm&) = delete;
  ~InVm() { env_.enter_native(); }

 private:
  Env& env_;
};

/// `attempt`, with a failure to allocate C++ memory turned into an OutOfMemoryError.
template <typename Body>
bool attempt_allocating(Thread& thread, Body&& body) {
  try {
    return attempt(body);
  } catch (const std::bad_alloc&) {  // Reported below, since a fiber must not switch inside a catch block.
  }
  return attempt([&] { throw_out_of_memory(thread, "Out of native memory"); });
}

/// Runs `body` in the VM on behalf of native code, and returns false if it threw. What it throws becomes the pending
/// exception; otherwise the one that was pending before stays so.
template <typename Body>
bool run_in_vm(Env& env, Body&& body) noexcept {
  const InVm in_vm(env);
  const Local earlier(env.thread, take_exception(env.thread));
  if (!attempt_allocating(env.thread, body)) return false;
  env.thread.pending_exception = earlier.ref();
  return true;
}

}  // namespace heddle::runtime::jni
