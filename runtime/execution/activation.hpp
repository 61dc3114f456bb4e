#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/execution/compiled_code.hpp"
#include "runtime/execution/frame.hpp"

namespace heddle::runtime {

class Thread;

/// Whether the VM's stack walks read the method's arguments, which the compiler must then leave as real objects.
bool is_inspected(const Method& method);

/// One call of a method on a thread's stack, as Java sees it: interpreted, compiled or inlined. It is also the range
/// from there down to the oldest, and its own iterator. It stays valid while that frame is on the stack.
class Activation {
 public:
  /// The youngest. For the thread itself, or for anyone during a safepoint.
  explicit Activation(const Thread& thread);

  explicit operator bool() const { return frame_ != nullptr; }
  Method& method() const { return scope_ != nullptr ? *scope_->method : frame_->method(); }
  uint32_t bci() const { return scope_ != nullptr ? std::max(scope_->bci, 0) : frame_->bci(); }
  /// The argument in that slot, for a method that `is_inspected` and that has yet to use it.
  Object* reference_argument(uint16_t slot) const;
  /// Null if it is compiled.
  Frame* interpreted_frame() const { return scope_ != nullptr ? nullptr : frame_; }
  /// These two are for a compiled one. Several scopes share a frame if methods were inlined.
  const CompiledFrame& compiled_frame() const { return compiled_; }
  const Scope* scope() const { return scope_; }
  /// The objects whose monitors it has entered, latest first.
  std::vector<Object*> locked_objects() const;

  Activation& operator++();
  const Activation& operator*() const { return *this; }
  bool operator!=(std::nullptr_t) const { return frame_ != nullptr; }
  Activation begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }

 private:
  void move_to(Frame* frame);
  void move_to(CompiledFrame compiled);
  uint32_t scope_lock_count() const { return scope_->lock_count - (awaits_lock_ ? 1 : 0); }

  const Thread* thread_;
  /// Its own frame, or the one that marks its run of compiled frames. Null at the end.
  Frame* frame_ = nullptr;
  CompiledFrame compiled_;
  const Scope* scope_ = nullptr;
  /// Locks that younger compiled scopes hold.
  uint32_t compiled_locks_above_ = 0;
  bool awaits_lock_;
};

}  // namespace heddle::runtime
