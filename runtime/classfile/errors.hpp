#pragma once

#include <stdexcept>

namespace heddle::classfile {

/// Bytes that are not a class file: Java's `ClassFormatError`. The message is ready to show.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Java's `UnsupportedClassVersionError`.
class UnsupportedVersion : public FormatError {
 public:
  using FormatError::FormatError;
};

/// A module descriptor given as a class, which Java reports as `NoClassDefFoundError`.
class NotAClass : public FormatError {
 public:
  using FormatError::FormatError;
};

}  // namespace heddle::classfile
