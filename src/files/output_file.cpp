#include "src/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "src/errors.hpp"
#include "src/files/descriptor.hpp"

namespace heddle::cli {
namespace {

/// The standard stream that is open on `file`, or -1. Opening its file anew would overwrite the program's output.
int standard_stream_on(const struct stat& file) {
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream {};
    if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
      return descriptor;
    }
  }
  return -1;
}

/// A new file that is to replace `target`. Where the file system allows, it has no name until it is whole, so that even
/// a kill leaves nothing behind.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& target)
      // Not made from the target's name, which may be as long as a name can be.
      : target_(target), name_(target.parent_path() / fmt::format(".heddle-{}.tmp", gettid())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (is_named_) unlink(name_.c_str());
  }

  /// Returns a descriptor for the caller to close, or -1.
  int open() {
    constexpr mode_t kEveryone = 0666;
    unlink(name_.c_str());  // A run that was killed may have had this thread's id.
    descriptor_ = ::open(name_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kEveryone);
    if (descriptor_ >= 0) return descriptor_;
    descriptor_ = ::open(name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kEveryone);
    is_named_ = descriptor_ >= 0;
    return descriptor_;
  }

  /// The descriptor must still be open. A link cannot replace a file, so the draft takes its own name first.
  bool publish() {
    const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
    // A network file system, which has no unnamed files, may report a full disk only when it is made to write.
    if (is_named_ ? fdatasync(descriptor_) != 0
                  : linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      return false;
    }
    is_named_ = std::rename(name_.c_str(), target_.c_str()) != 0;
    return !is_named_;
  }

 private:
  std::filesystem::path target_;
  std::filesystem::path name_;
  int descriptor_ = -1;
  bool is_named_ = false;
};

}  // namespace

OutputFile::OutputFile(const std::string& path) : OutputFile(path, true) {}

OutputFile::OutputFile(const std::string& path, bool tries) : path_(path) {
  if (struct stat file{}; stat(path.c_str(), &file) == 0) {
    const int standard = standard_stream_on(file);
    if (standard >= 0 || !S_ISREG(file.st_mode)) {
      const int descriptor = standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                           : open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
      if (descriptor >= 0) stream_.reset(fdopen(descriptor, "w"));
      if (!stream_) fail_with(errno);
      return;
    }
    if (access(path.c_str(), W_OK) != 0) fail_with(errno);
  }
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  if (!error) target_ = std::filesystem::weakly_canonical(absolute, error);
  if (error) fail_with(error.value());
  if (Draft trial(target_); tries && Descriptor(trial.open()).get() < 0) fail_with(errno);
}

void OutputFile::write(std::string_view text) {
  write_pieces([text](const Append& append) { append(text); });
}

void OutputFile::write_pieces(const std::function<void(const Append&)>& produce) {
  if (stream_) return fill(stream_.get(), produce);
  Draft draft(target_);
  const int descriptor = draft.open();
  const File file(descriptor >= 0 ? fdopen(descriptor, "w") : nullptr, std::fclose);
  if (!file) fail_with(errno);
  fill(file.get(), produce);
  if (!draft.publish()) fail_with(errno);
}

void OutputFile::fill(std::FILE* file, const std::function<void(const Append&)>& produce) const {
  produce([&](std::string_view piece) {
    if (std::fwrite(piece.data(), 1, piece.size(), file) != piece.size()) fail_with(errno);
  });
  if (std::fflush(file) != 0) fail_with(errno);
}

void OutputFile::fail_with(int error) const { fail("cannot write '{}': {}", path_, std::strerror(error)); }

}  // namespace heddle::cli
