// Waiting for a process to end.

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/jdk/io/descriptors.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime::io {
namespace {

int32_t wait_for_exit(Thread& thread, int64_t pid, bool /*reap*/) {
  const OwnedDescriptor process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  if (process.get() < 0) return from_bits<int32_t>(jni::call_method_bound(thread, thread.frame->locals()));
  while (!is_ready(process.get(), POLLIN)) await(thread, process.get(), POLLIN);
  return call_library<int32_t>(thread);
}

}  // namespace

void add_process_natives() {
  add_natives("java/lang/ProcessHandleImpl", {native<wait_for_exit>("waitForProcessExit0")});
}

}  // namespace heddle::runtime::io
