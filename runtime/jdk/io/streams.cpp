// FileInputStream and FileOutputStream, which serve the standard streams and child processes too.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <vector>

#include "runtime/execution/known.hpp"
#include "runtime/jdk/io/descriptors.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime::io {
namespace {

/// What a pipe holds by default.
constexpr int32_t kLargestRead = 64 << 10;

constinit KnownField<Object*> input_descriptor{"java/io/FileInputStream", "fd"};
constinit KnownField<Object*> output_descriptor{"java/io/FileOutputStream", "fd"};

int descriptor_in(KnownField<Object*>& field, Handle stream) {
  Object* descriptor = field.get(stream);
  return descriptor != nullptr ? descriptor_of(descriptor) : -1;
}

bool is_nonempty_range(Handle array, int32_t offset, int32_t length) {
  return array && offset >= 0 && length > 0 && length <= array.array()->length - offset;
}

template <typename Call>
size_t checked_call(Thread& thread, const Call& call) {
  ssize_t result = -EINTR;
  while (result == -EINTR) result = system_call(thread, call);
  if (result < 0) throw_io_error(thread, static_cast<int>(-result));
  return result;
}

/// Closing a stream does not end a blocked `read` or `write`, which holds the file open. So does this.
class HeldFile : public OwnedDescriptor {
 public:
  HeldFile(Thread& thread, int fd)
      : OwnedDescriptor(static_cast<int>(checked_call(thread, [fd] { return fcntl(fd, F_DUPFD_CLOEXEC, 0); }))) {}

  void await_ready(Thread& thread, int events) const {
    while (!is_ready(get(), events)) await(thread, get(), events);
  }
};

/// Empty at the end of the file.
std::vector<uint8_t> read_when_ready(Thread& thread, int fd, int32_t limit) {
  const HeldFile file(thread, fd);
  file.await_ready(thread, POLLIN);
  std::vector<uint8_t> bytes(std::min(limit, kLargestRead));
  bytes.resize(checked_call(thread, [&] { return read(file.get(), bytes.data(), bytes.size()); }));
  return bytes;
}

int32_t read_byte(Thread& thread, Handle stream) {
  const int fd = descriptor_in(input_descriptor, stream);
  if (is_ready(fd, POLLIN)) return call_library<int32_t>(thread);
  const std::vector<uint8_t> bytes = read_when_ready(thread, fd, 1);
  return bytes.empty() ? -1 : bytes[0];
}

int32_t read_bytes(Thread& thread, Handle stream, Handle array, int32_t offset, int32_t length) {
  const int fd = descriptor_in(input_descriptor, stream);
  if (!is_nonempty_range(array, offset, length) || is_ready(fd, POLLIN)) return call_library<int32_t>(thread);
  const std::vector<uint8_t> bytes = read_when_ready(thread, fd, length);
  std::copy(bytes.begin(), bytes.end(), array.array()->data<uint8_t>() + offset);
  return bytes.empty() ? -1 : static_cast<int32_t>(bytes.size());
}

bool would_fill_pipe(int fd, int32_t length) {
  if (length <= PIPE_BUF && is_ready(fd, POLLOUT)) return false;
  const ssize_t room = pipe_room(fd);
  return room >= 0 && room < length;
}

/// `source(i)` is the address of byte i, until the next collection.
template <typename Source>
void write_to_pipe(Thread& thread, int fd, size_t length, const Source& source) {
  const HeldFile file(thread, fd);
  std::vector<uint8_t> chunk;
  for (size_t done = 0; done < length;) {
    file.await_ready(thread, POLLOUT);
    chunk.assign(source(done), source(done) + std::min<size_t>(length - done, pipe_room(file.get())));
    done += checked_call(thread, [&] { return write(file.get(), chunk.data(), chunk.size()); });
  }
}

void write_byte(Thread& thread, Handle stream, int32_t value, bool /*append*/) {
  const int fd = descriptor_in(output_descriptor, stream);
  if (!would_fill_pipe(fd, 1)) return call_library(thread);
  const auto byte = static_cast<uint8_t>(value);
  write_to_pipe(thread, fd, 1, [&](size_t /*index*/) { return &byte; });
}

void write_bytes(Thread& thread, Handle stream, Handle array, int32_t offset, int32_t length, bool /*append*/) {
  const int fd = descriptor_in(output_descriptor, stream);
  if (!is_nonempty_range(array, offset, length) || !would_fill_pipe(fd, length)) return call_library(thread);
  write_to_pipe(thread, fd, length, [&](size_t index) { return array.array()->data<uint8_t>() + offset + index; });
}

}  // namespace

void add_stream_natives() {
  add_natives("java/io/FileInputStream", {native<read_byte>("read0"), native<read_bytes>("readBytes")});
  add_natives("java/io/FileOutputStream", {native<write_byte>("write(IZ)"), native<write_bytes>("writeBytes")});
}

}  // namespace heddle::runtime::io
