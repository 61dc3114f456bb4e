#pragma once

// sun.nio.ch.NativeThread, through which the closer of a channel wakes the threads that are blocked on it.

#include "runtime/execution/thread.hpp"

namespace heddle::runtime::io {

/// For its scope the calling OS thread blocks in the kernel on behalf of `thread`, and gets the signals meant for that.
class Signallable {
 public:
  explicit Signallable(const Thread& thread);
  Signallable(const Signallable&) = delete;
  ~Signallable();

 private:
  const Thread& thread_;
};

}  // namespace heddle::runtime::io
