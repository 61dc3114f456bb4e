#pragma once

// The library's natives that may block. Descriptors keep the mode that Java gave them, since other processes may share
// them: the VM finds out that a call would block, parks the fiber until it would not, and mostly leaves the call itself
// to the JDK's own C function. The rare calls that can be neither polled nor offloaded bind their thread.

#include <sys/types.h>

#include <cerrno>
#include <cstdint>

#include "runtime/execution/calls.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "threading/io.hpp"
#include "threading/native.hpp"

namespace heddle::runtime::io {

/// From sun.nio.ch.IOStatus. The library answers the two in the middle by trying again, after `Net.poll` if it blocks.
enum Status : int32_t { kEndOfFile = -1, kUnavailable = -2, kInterrupted = -3, kUnsupportedCase = -6 };

/// The number in a java.io.FileDescriptor.
int descriptor_of(Object* file_descriptor);
int descriptor_of(Thread& thread, Handle file_descriptor);

bool is_blocking(int fd);

/// Whether a call that needs `events` would now go ahead or fail.
bool is_ready(int fd, int events);

/// How much a write to a pipe can take now without blocking, or -1 if `fd` is no pipe.
ssize_t pipe_room(int fd);

/// `wait_for_io` with a timeout as `poll` takes it, and an IOException for a failure.
threading::IoResult await(Thread& thread, int fd, int events, int64_t timeout_ms = -1);

[[noreturn]] void throw_io_error(Thread& thread, int error);

/// Makes a system call in native state, and returns its result or minus its error. It is not inlined, so that no caller
/// keeps the address of `errno` across a switch.
template <typename Call>
[[gnu::noinline]] ssize_t system_call(Thread& thread, const Call& call) {
  const threading::InNative in_native(thread);
  const ssize_t result = call();
  return result < 0 ? -errno : result;
}

/// Runs the JDK's own implementation of the running native method, on the arguments in its frame.
template <typename Result = void>
Result call_library(Thread& thread) {
  return from_bits<Result>(call_jni_method(thread, thread.frame->locals()));
}

/// Closes a descriptor of the VM's own.
class OwnedDescriptor {
 public:
  explicit OwnedDescriptor(int fd) : fd_(fd) {}
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  ~OwnedDescriptor();

  int get() const { return fd_; }

 private:
  int fd_;
};

}  // namespace heddle::runtime::io
