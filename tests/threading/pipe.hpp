#pragma once

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace heddle::threading {

/// A connected pair of local sockets, with ends 0 and 1.
class Pipe {
 public:
  explicit Pipe(int flags = SOCK_NONBLOCK) { EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | flags, 0, ends_.data()), 0); }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) close(end);
  }

  int operator[](size_t end) const { return ends_[end]; }

 private:
  std::array<int, 2> ends_{};
};

inline bool send_byte(int fd) { return write(fd, "x", 1) == 1; }

inline bool receive_byte(int fd) {
  char byte = 0;
  return read(fd, &byte, 1) == 1;
}

}  // namespace heddle::threading
