#pragma once

// How the stepper and `--log bytecode` follow the interpreter. An instruction of a traced method keeps `Quicken` in its
// cell for good, and its real operation in a spare one, so the loop needs no hook and other runs pay nothing.

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// No method may collect or switch.
class Tracer {
 public:
  /// For a method with bytecode. The answer must not change.
  virtual bool follows(const Method& method) = 0;
  /// Before each instruction of those methods.
  virtual void executing(Thread& thread) = 0;
  /// For each frame that an exception comes to, before it looks for a handler there.
  virtual void throwing(Thread& /*thread*/, Object* /*exception*/) {}

 protected:
  ~Tracer() = default;
};

/// Set before any class is loaded, and only with the JIT off.
inline constinit Tracer* tracer = nullptr;

}  // namespace heddle::runtime
