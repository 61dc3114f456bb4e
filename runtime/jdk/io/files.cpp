// The calls on files that may take long and cannot be polled.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/io/descriptors.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/io/signalling.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/offload.hpp"

namespace heddle::runtime::io {
namespace {

/// From sun.nio.ch.FileDispatcher.
enum LockResult : int32_t { kNoLock = -1, kLocked = 0, kLockInterrupted = 2 };

/// Returns zero or the error.
int flush(Thread& thread, int fd, bool with_metadata) {
  return threading::offload(thread, [=] { return (with_metadata ? fsync(fd) : fdatasync(fd)) == 0 ? 0 : errno; });
}

void sync_descriptor(Thread& thread, Handle descriptor) {
  if (flush(thread, descriptor_of(thread, descriptor), true) != 0) {
    throw_new(thread, "java/io/SyncFailedException", "sync failed");
  }
}

int32_t force(Thread& thread, Handle descriptor, bool with_metadata) {
  const int error = flush(thread, descriptor_of(thread, descriptor), with_metadata);
  if (error != 0 && error != EINTR) throw_io_error(thread, error);
  return error == 0 ? 0 : kInterrupted;
}

int32_t lock(Thread& thread, Handle descriptor, bool wait, int64_t position, int64_t size, bool shared) {
  write_slots(thread.frame->locals() + 1, false);  // The library only tries.
  const auto tried = call_library<int32_t>(thread);
  if (tried != kNoLock || !wait) return tried;
  const struct flock range {
    static_cast<int16_t>(shared ? F_RDLCK : F_WRLCK), SEEK_SET, position, size == INT64_MAX ? 0 : size, 0
  };
  const int error = threading::offload(thread, [&thread, range, fd = descriptor_of(thread, descriptor)] {
    const Signallable signallable(thread);
    return fcntl(fd, F_SETLKW, &range) == 0 ? 0 : errno;
  });
  if (error != 0 && error != EINTR) throw_io_error(thread, error);
  return error == 0 ? kLocked : kLockInterrupted;
}

/// Opening a FIFO waits for its other end.
uint64_t open_path(Thread& thread, Slot* arguments, const char* path) {
  struct stat status {};
  const bool is_fifo = system_call(thread, [&] { return stat(path, &status); }) == 0 && S_ISFIFO(status.st_mode);
  return is_fifo ? jni::call_method_bound(thread, arguments) : call_jni_method(thread, arguments);
}

uint64_t open_by_name(Thread& thread, Slot* arguments) {
  auto* name = read_slots<Object*>(arguments + 1);
  return open_path(thread, arguments, name == nullptr ? "" : to_utf8(name).c_str());
}

uint64_t open_by_address(Thread& thread, Slot* arguments) {
  return open_path(thread, arguments, reinterpret_cast<const char*>(read_slots<int64_t>(arguments)));
}

}  // namespace

void add_file_natives() {
  add_natives("java/io/FileDescriptor", {native<sync_descriptor>(jdk().has_virtual_threads ? "sync0" : "sync")});
  for (const std::string_view name : {"sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl"}) {
    add_natives(name, {native<force>("force0"), native<lock>("lock0")});
  }
  add_natives("java/io/FileInputStream", {{"open0", open_by_name, 2, false}});
  add_natives("java/io/FileOutputStream", {{"open0", open_by_name, 3, false}});
  add_natives("java/io/RandomAccessFile", {{"open0", open_by_name, 3, false}});
  add_natives("sun/nio/fs/UnixNativeDispatcher", {{"open0", open_by_address, 4, false}});
  // Each watch service has a thread that does nothing else.
  add_natives("sun/nio/fs/LinuxWatchService", {{"poll", jni::call_method_bound, 2, false}});
}

}  // namespace heddle::runtime::io
