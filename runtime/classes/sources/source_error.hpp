#pragma once

#include <stdexcept>

namespace heddle::runtime {

/// An image, jar or class file that cannot be read. The message names the file and the cause.
class SourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace heddle::runtime
