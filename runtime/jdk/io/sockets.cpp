// Waiting for sockets and selectors.

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>

#include "runtime/jdk/io/descriptors.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/io/signalling.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime::io {
namespace {

using threading::IoResult;

/// For a scope, on a socket that nothing else uses yet.
class NonBlocking {
 public:
  explicit NonBlocking(int fd) : fd_(fd), flags_(fcntl(fd, F_GETFL)) { set(flags_ | O_NONBLOCK); }
  NonBlocking(const NonBlocking&) = delete;
  ~NonBlocking() { set(flags_); }

 private:
  void set(int flags) const {
    if ((flags_ & O_NONBLOCK) == 0) fcntl(fd_, F_SETFL, flags);
  }

  int fd_;
  int flags_;
};

/// The library only waits here after a call has failed, and then tries that again whatever the answer.
int32_t poll_socket(Thread& thread, Handle descriptor, int32_t events, int64_t timeout_ms) {
  if (timeout_ms == 0) return call_library<int32_t>(thread);
  thread.waits_for_sockets |= events == POLLIN;
  return await(thread, descriptor_of(thread, descriptor), events, timeout_ms) == IoResult::Ready ? events : 0;
}

bool poll_connect(Thread& thread, Handle descriptor, int64_t timeout_ms) {
  if (timeout_ms != 0) await(thread, descriptor_of(thread, descriptor), POLLOUT, timeout_ms);
  write_slots<int64_t>(thread.frame->locals() + 1, 0);  // The timeout.
  return call_library<bool>(thread);
}

int32_t connect_internet(Thread& thread, bool /*prefer_ipv6*/, Handle descriptor, Handle /*address*/,
                         int32_t /*port*/) {
  const NonBlocking non_blocking(descriptor_of(thread, descriptor));
  return call_library<int32_t>(thread);
}

/// A local connection is made at once unless the listener's queue is full, and no event tells when it has room.
int32_t connect_local(Thread& thread, Handle descriptor, Handle path) {
  const int fd = descriptor_of(thread, descriptor);
  const auto length = static_cast<size_t>(require_non_null(thread, path).array()->length);
  sockaddr_un address{AF_UNIX, {}};
  if (length + 1 >= sizeof address.sun_path || !is_blocking(fd)) return call_library<int32_t>(thread);
  std::memcpy(address.sun_path, path.array()->data<char>(), length);
  const ssize_t result = system_call(thread, [&] {
    const NonBlocking non_blocking(fd);
    return connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  });
  if (result == -EAGAIN) {
    threading::bind_to_os_thread(thread);
    const Signallable signallable(thread);
    return from_bits<int32_t>(jni::call_method_bound(thread, thread.frame->locals()));
  }
  return result == 0 ? 1 : call_library<int32_t>(thread);
}

/// For a method whose first argument is a socket that the library lets only one thread read at a time.
uint64_t call_if_readable(Thread& thread, Slot* arguments) {
  const int fd = descriptor_of(thread, Handle(reinterpret_cast<Ref*>(arguments)));
  if (is_ready(fd, POLLIN)) return call_jni_method(thread, arguments);
  return thread.frame->method().result == BasicType::Long ? to_bits<int64_t>(kUnavailable)
                                                          : to_bits<int32_t>(kUnavailable);
}

int32_t wait_for_events(Thread& thread, int32_t selector, int64_t address, int32_t capacity, int32_t timeout_ms) {
  const auto collect = [&] {
    const ssize_t count =
        system_call(thread, [&] { return epoll_wait(selector, reinterpret_cast<epoll_event*>(address), capacity, 0); });
    if (count < 0) throw_io_error(thread, static_cast<int>(-count));
    return static_cast<int32_t>(count);
  };
  int32_t count = collect();
  if (count != 0 || timeout_ms == 0 || await(thread, selector, POLLIN, timeout_ms) == IoResult::TimedOut) return count;
  count = collect();
  // If another thread took the events, the library waits again for the time that is left.
  return count != 0 ? count : kInterrupted;
}

}  // namespace

void add_socket_natives() {
  add_natives("sun/nio/ch/Net", {native<poll_socket>("poll"),
                                 native<poll_connect>("pollConnect"),
                                 native<connect_internet>("connect0"),
                                 {"accept", call_if_readable, 3, false}});
  add_natives("sun/nio/ch/UnixDomainSockets",
              {native<connect_local>("connect0"), {"accept0", call_if_readable, 3, false}});
  add_natives("sun/nio/ch/DatagramChannelImpl", {{"receive0", call_if_readable, 7, false}});
  add_natives("sun/nio/ch/DatagramDispatcher",
              {{"read0", call_if_readable, 4, false}, {"readv0", call_if_readable, 4, false}});
  add_natives("sun/nio/ch/EPoll", {native<wait_for_events>("wait(IJII)")});
  add_natives("sun/nio/ch/PollSelectorImpl", {{"poll", jni::call_method_bound, 4, false}});
}

}  // namespace heddle::runtime::io
