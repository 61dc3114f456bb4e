#pragma once

#include <unistd.h>

#include <utility>

namespace heddle::cli {

/// Owns a file descriptor, or holds -1.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return descriptor_; }
  void reset(int descriptor = -1) {
    if (const int old = std::exchange(descriptor_, descriptor); old >= 0) close(old);
  }

 private:
  int descriptor_;
};

}  // namespace heddle::cli
