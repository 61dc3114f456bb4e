// Reads and writes of sockets and channels, whose buffers are outside the heap.

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/jdk/io/descriptors.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime::io {
namespace {

using Buffers = std::span<iovec>;
using Transfer = int64_t (*)(Thread& thread, int fd, Buffers buffers);

/// The calls for one buffer are the faster ones, and more so without the C library's support for cancellation.
ssize_t try_receive(Thread& thread, int fd, Buffers buffers) {
  return system_call(thread, [&] {
    if (buffers.size() == 1)
      return syscall(SYS_recvfrom, fd, buffers[0].iov_base, buffers[0].iov_len, MSG_DONTWAIT, nullptr, nullptr);
    msghdr message{nullptr, 0, buffers.data(), buffers.size(), nullptr, 0, 0};
    return recvmsg(fd, &message, MSG_DONTWAIT);
  });
}

ssize_t try_send(Thread& thread, int fd, Buffers buffers) {
  constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
  thread.expects_reply = thread.waits_for_sockets;
  return system_call(thread, [&] {
    if (buffers.size() == 1)
      return syscall(SYS_sendto, fd, buffers[0].iov_base, buffers[0].iov_len, kFlags, nullptr, 0);
    const msghdr message{nullptr, 0, buffers.data(), buffers.size(), nullptr, 0, 0};
    return sendmsg(fd, &message, kFlags);
  });
}

ssize_t try_write_pipe(Thread& thread, int fd, Buffers buffers) {
  const ssize_t room = pipe_room(fd);
  if (room == 0) return -EAGAIN;
  // If it is a pipe no more, an asynchronous close has put a descriptor in its place on which any write fails.
  const size_t length = std::min(buffers[0].iov_len, static_cast<size_t>(room));
  return system_call(thread, [&] { return write(fd, buffers[0].iov_base, length); });
}

int64_t read_file(Thread& thread, int fd, Buffers /*buffers*/) {
  if (is_ready(fd, POLLIN) || !is_blocking(fd)) return call_library<int64_t>(thread);
  await(thread, fd, POLLIN);
  return kInterrupted;
}

int64_t read_socket(Thread& thread, int fd, Buffers buffers) {
  if (std::exchange(thread.expects_reply, false)) threading::yield_before_io(thread);
  const ssize_t result = try_receive(thread, fd, buffers);
  if (result >= 0) return result == 0 ? int64_t{kEndOfFile} : result;
  switch (-result) {
    case EAGAIN: return kUnavailable;
    case ENOTSOCK: return read_file(thread, fd, buffers);
    case EPIPE:
    case ECONNRESET: throw_new(thread, "sun/net/ConnectionResetException", "Connection reset");
    default: throw_io_error(thread, static_cast<int>(-result));
  }
}

/// Drops `count` bytes from the front. The library fills its vector anew for each call.
void consume(Buffers& buffers, size_t count) {
  for (; !buffers.empty() && count >= buffers[0].iov_len; buffers = buffers.subspan(1)) count -= buffers[0].iov_len;
  if (!buffers.empty()) buffers[0] = {static_cast<char*>(buffers[0].iov_base) + count, buffers[0].iov_len - count};
}

/// In blocking mode, goes on until all is written.
int64_t write_any(Thread& thread, int fd, Buffers buffers) {
  auto* try_write = try_send;
  ssize_t result = try_write(thread, fd, buffers);
  if (result == -ENOTSOCK) {
    if (pipe_room(fd) < 0 || !is_blocking(fd)) return call_library<int64_t>(thread);
    try_write = try_write_pipe;
    result = try_write(thread, fd, buffers);
  }
  int64_t written = 0;
  for (int cancellations = 0;; result = try_write(thread, fd, buffers)) {
    if (result >= 0) {
      written += result;
      consume(buffers, result);
      if (buffers.empty() || !is_blocking(fd)) return written;
    } else if (result != -EAGAIN) {
      if (written == 0) throw_io_error(thread, static_cast<int>(-result));
      return written;
    } else if (!is_blocking(fd)) {
      return written == 0 ? int64_t{kUnavailable} : written;
    } else if (await(thread, fd, POLLOUT) == threading::IoResult::Cancelled && ++cancellations == 2) {
      // The first may be left from an earlier call. A real close makes the next write fail, or else signals again.
      return written == 0 ? int64_t{kInterrupted} : written;
    }
  }
}

template <Transfer Function>
int32_t with_buffer(Thread& thread, Handle descriptor, int64_t address, int32_t length) {
  iovec buffer{reinterpret_cast<void*>(address), static_cast<size_t>(length)};
  return static_cast<int32_t>(Function(thread, descriptor_of(thread, descriptor), {&buffer, 1}));
}

template <Transfer Function>
int64_t with_vector(Thread& thread, Handle descriptor, int64_t address, int32_t count) {
  return Function(thread, descriptor_of(thread, descriptor),
                  {reinterpret_cast<iovec*>(address), static_cast<size_t>(count)});
}

/// `sendfile` cannot be told not to block, so where it could the library is made to fall back on writes.
int64_t transfer_to(Thread& thread, Handle target) {
  const int fd = descriptor_of(thread, target);
  struct stat status {};
  const bool may_block = fstat(fd, &status) == 0 && (S_ISSOCK(status.st_mode) || S_ISFIFO(status.st_mode));
  return may_block && is_blocking(fd) ? int64_t{kUnsupportedCase} : call_library<int64_t>(thread);
}

int64_t transfer_to_17(Thread& thread, Handle /*channel*/, Handle /*source*/, int64_t /*position*/, int64_t /*count*/,
                       Handle target) {
  return transfer_to(thread, target);
}

int64_t transfer_to_21(Thread& thread, Handle /*source*/, int64_t /*position*/, int64_t /*count*/, Handle target,
                       bool /*append*/) {
  return transfer_to(thread, target);
}

template <Transfer Read>
void add_dispatcher(std::string_view class_name) {
  add_natives(class_name, {native<with_buffer<Read>>("read0"), native<with_vector<Read>>("readv0"),
                           native<with_buffer<write_any>>("write0"), native<with_vector<write_any>>("writev0")});
}

}  // namespace

void add_transfer_natives() {
  add_dispatcher<read_socket>("sun/nio/ch/SocketDispatcher");
  add_dispatcher<read_file>("sun/nio/ch/FileDispatcherImpl");
  add_dispatcher<read_file>("sun/nio/ch/UnixFileDispatcherImpl");
  add_natives("sun/nio/ch/FileChannelImpl", {native<transfer_to_17>("transferTo0")});
  add_natives("sun/nio/ch/FileDispatcherImpl", {native<transfer_to_21>("transferTo0")});
}

}  // namespace heddle::runtime::io
