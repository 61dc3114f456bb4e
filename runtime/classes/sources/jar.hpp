#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/classes/sources/manifest.hpp"
#include "runtime/classes/sources/source_error.hpp"

struct zip;

namespace heddle::runtime {

/// A jar or any other zip file. The first one opened loads libzip. Thread-safe; every method may throw `SourceError`.
class Jar {
 public:
  static constexpr size_t kLargestEntry = size_t{64} << 20;

  /// `release` (17, say) chooses among the versions in a multi-release jar. Below 9, only base entries are seen.
  explicit Jar(std::string path, int release = 0);

  /// The content of an entry such as "p/C.class". One of more than `limit` bytes is an error.
  std::optional<std::vector<uint8_t>> find(std::string_view name, size_t limit = kLargestEntry) const;
  /// As they are stored, versioned entries included.
  std::vector<std::string> entry_names() const;

  /// Empty if the jar has none.
  const Manifest& manifest() const { return manifest_; }
  const std::string& path() const { return path_; }

 private:
  struct Close {
    void operator()(zip* archive) const;
  };

  std::optional<std::vector<uint8_t>> read(const std::string& name, size_t limit, uint32_t lookup_flags = 0) const;

  std::string path_;
  mutable std::mutex mutex_;  ///< A libzip archive serves one thread at a time.
  std::unique_ptr<zip, Close> archive_;
  Manifest manifest_;
  int release_ = 0;  ///< 0 unless the jar is multi-release.
};

}  // namespace heddle::runtime
