#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace heddle::runtime {

/// The main section of a jar's manifest.
class Manifest {
 public:
  Manifest() = default;
  /// Throws `SourceError` for a line that is not a header.
  explicit Manifest(std::string_view text);

  /// Names are compared without case, and the last of several wins.
  std::optional<std::string> value(std::string_view name) const;
  /// As written, without surrounding blanks.
  std::optional<std::string> main_class() const;
  /// The URLs of `Class-Path`, as written.
  std::vector<std::string> class_path() const;
  bool is_multi_release() const;

 private:
  std::vector<std::pair<std::string, std::string>> headers_;
};

}  // namespace heddle::runtime
