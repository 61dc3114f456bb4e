#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "src/files/descriptor.hpp"

namespace heddle::cli {

/// A copy of this process, which must have no VM yet, with a socket to it. It is killed with its owner.
class Child {
 public:
  /// `body` gets the other end of the socket, and ends the process.
  explicit Child(const std::function<void(int socket)>& body);
  Child(const Child&) = delete;
  ~Child();

  int socket() const { return socket_.get(); }

  /// Returns the exit status, or 128 plus the signal that ended it.
  int wait();

 private:
  pid_t pid_ = 0;
  Descriptor socket_;
};

}  // namespace heddle::cli
