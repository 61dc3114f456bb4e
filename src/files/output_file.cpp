#include "src/files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "src/errors.hpp"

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

bool write_all(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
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
  target_ = std::filesystem::weakly_canonical(path, error);
  if (error) fail_with(error.value());
  create_temporary();
  unlink(temporary_path().c_str());
}

void OutputFile::write(std::string_view text) {
  if (stream_) {
    if (!write_all(stream_.get(), text)) fail_with(errno);
    return;
  }
  const std::string temporary = temporary_path();
  const File file = create_temporary();
  if (!write_all(file.get(), text) || std::rename(temporary.c_str(), target_.c_str()) != 0) {
    const int error = errno;
    unlink(temporary.c_str());
    fail_with(error);
  }
}

void OutputFile::fail_with(int error) const { fail("cannot write '{}': {}", path_, std::strerror(error)); }

std::string OutputFile::temporary_path() const {
  // Not made from the target's name, which may be as long as a name can be.
  return std::filesystem::path(target_).replace_filename(fmt::format(".heddle-{}.tmp", gettid()));
}

OutputFile::File OutputFile::create_temporary() const {
  unlink(temporary_path().c_str());  // A run that was killed may have had this thread's id.
  File file(std::fopen(temporary_path().c_str(), "wxe"), std::fclose);
  if (!file) fail_with(errno);
  return file;
}

}  // namespace heddle::cli
