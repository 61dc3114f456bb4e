#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace heddle::runtime {

/// A whole file, mapped read-only.
class MappedFile {
 public:
  /// Maps it at `wish` if that is free. Throws `SourceError`.
  explicit MappedFile(const std::string& path, uintptr_t wish = 0);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::span<const uint8_t> bytes() const { return bytes_; }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace heddle::runtime
