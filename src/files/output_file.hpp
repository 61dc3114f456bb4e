#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace heddle::cli {

/// A file that is written whole, once. A regular file is replaced atomically; a pipe, a device or a standard stream is
/// written in place.
class OutputFile {
 public:
  /// Throws if `path` cannot be written, so that no run is wasted. An existing file is left as it is until `write`.
  explicit OutputFile(const std::string& path);

  /// Throws if the text could not be written whole.
  void write(std::string_view text);

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  [[noreturn]] void fail_with(int error) const;
  std::string temporary_path() const;
  File create_temporary() const;

  std::string path_;    ///< As the user gave it.
  std::string target_;  ///< The regular file to replace, with links resolved.
  File stream_{nullptr, std::fclose};
};

}  // namespace heddle::cli
