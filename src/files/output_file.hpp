#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace heddle::cli {

/// Takes the next piece of a file's content.
using Append = std::function<void(std::string_view piece)>;

/// A file that is written whole. A regular file is replaced atomically; a pipe, a device or a standard stream is
/// written in place.
class OutputFile {
 public:
  /// Throws if `path` cannot be written, so that no run is wasted. An existing file is left as it is until `write`.
  explicit OutputFile(const std::string& path);
  /// For text that is at hand, with no trial beforehand.
  static void write_now(const std::string& path, std::string_view text) { OutputFile(path, false).write(text); }

  /// Whether a second `write` would take the place of the first, and not follow it.
  bool is_replaced() const { return !stream_; }

  /// Throws if the text could not be written whole.
  void write(std::string_view text);
  /// Likewise for content that is too large to hold.
  void write_pieces(const std::function<void(const Append&)>& produce);

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  OutputFile(const std::string& path, bool tries);

  [[noreturn]] void fail_with(int error) const;
  void fill(std::FILE* file, const std::function<void(const Append&)>& produce) const;

  std::string path_;    ///< As the user gave it.
  std::string target_;  ///< The regular file to replace, with links resolved.
  File stream_{nullptr, std::fclose};
};

}  // namespace heddle::cli
