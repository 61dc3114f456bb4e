#pragma once

// Snapshots in the user's cache folder. A file is a key and some parts, under one checksum.

#include <array>
#include <cstddef>
#include <span>
#include <string>

namespace heddle::runtime::snapshot {

enum class Part { Globals, CodePointers, Objects, Metadata };
using Parts = std::array<std::span<const std::byte>, 4>;

/// Where the snapshot for `key` belongs. Throws std::runtime_error if the user has no cache folder.
std::string path_for(const std::string& key);

/// Replaces the file in one step, and removes the oldest of its neighbours if they are many. Throws std::runtime_error.
void write_file(const std::string& key, const Parts& parts);

class File {
 public:
  /// Throws std::runtime_error unless the file is the user's own, whole, and for this very key.
  explicit File(const std::string& key);
  File(const File&) = delete;
  ~File();

  template <typename T>
  std::span<const T> get(Part part) const {
    const std::span<const std::byte> bytes = parts_[static_cast<size_t>(part)];
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  /// For mapping a part: each starts on a page.
  int descriptor() const { return descriptor_; }
  size_t offset_of(Part part) const { return get<std::byte>(part).data() - mapping_.data(); }

 private:
  File() = default;

  int descriptor_ = -1;
  std::span<std::byte> mapping_;
  Parts parts_;
};

}  // namespace heddle::runtime::snapshot
