#include "runtime/jdk/io/descriptors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <system_error>

#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/jdk/io/natives.hpp"

namespace heddle::runtime::io {
namespace {

constinit KnownField<int32_t> number{"java/io/FileDescriptor", "fd"};

}  // namespace

int descriptor_of(Object* file_descriptor) { return number.get(file_descriptor); }

int descriptor_of(Thread& thread, Handle file_descriptor) {
  return descriptor_of(require_non_null(thread, file_descriptor).get());
}

bool is_blocking(int fd) { return (fcntl(fd, F_GETFL) & O_NONBLOCK) == 0; }

bool is_ready(int fd, int events) {
  pollfd request{fd, static_cast<int16_t>(events), 0};
  return fd < 0 || poll(&request, 1, 0) > 0;
}

ssize_t pipe_room(int fd) {
  const int capacity = fcntl(fd, F_GETPIPE_SZ);
  if (capacity < 0) return -1;
  int unread = 0;
  if (ioctl(fd, FIONREAD, &unread) == 0 && unread == 0) return capacity;
  // A pipe holds whole pages, however little is in each, so the count of unread bytes says no more.
  return is_ready(fd, POLLOUT) ? PIPE_BUF : 0;
}

threading::IoResult await(Thread& thread, int fd, int events, int64_t timeout_ms) {
  using threading::Deadline;
  const Deadline deadline = timeout_ms < 0
                                ? Deadline::never()
                                : Deadline::after(std::min<int64_t>(timeout_ms, INT_MAX) * threading::kMillisecond);
  int error = 0;
  try {
    return threading::wait_for_io(thread, fd, events, deadline);
  } catch (const std::system_error& failure) {
    error = failure.code().value();
  }
  throw_io_error(thread, error);
}

void throw_io_error(Thread& thread, int error) {
  throw_new(thread, "java/io/IOException", "{}", std::generic_category().message(error));
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

OwnedDescriptor::~OwnedDescriptor() {
  if (fd_ >= 0) close(fd_);
}

}  // namespace heddle::runtime::io
