#include "src/sweep/results/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "src/errors.hpp"
#include "src/sweep/results/reader.hpp"

namespace heddle::cli {

bool Progress::add(const Run& run) {
  if (run.repetition == 0) fail("this is the output of --stats, not of a sweep");
  if (!program_) program_ = run.program;
  if (run.program != *program_) {
    fail("this run is of another sweep, of '{}'; give each sweep its own --output", fmt::join(run.program, " "));
  }
  const auto [entry, is_first] = succeeded_.emplace(job_key(run.axes, run.repetition), run.ok());
  return is_first || (run.ok() && !std::exchange(entry->second, true));
}

std::optional<bool> Progress::outcome(const Labels& axes, uint64_t repetition) const {
  const auto found = succeeded_.find(job_key(axes, repetition));
  return found == succeeded_.end() ? std::nullopt : std::optional(found->second);
}

Journal::Journal(const std::string& path, Progress& progress)
    : path_(path), file_(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  struct stat status {};
  if (file_.get() < 0 || fstat(file_.get(), &status) != 0) fail_with(errno);
  if (!S_ISREG(status.st_mode)) fail("'{}' is no regular file, so a sweep could not resume from it", path);
  // Some cluster file systems have no locks, and give another error.
  if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) fail("another sweep is writing '{}'", path);
  const auto cut_short = static_cast<off_t>(read_runs(path, [&](const Run& run, auto) { progress.add(run); }));
  const off_t size = lseek(file_.get(), 0, SEEK_END) - cut_short;
  if (cut_short > 0 && ftruncate(file_.get(), size) != 0) fail_with(errno);
  if (char last = 0; size > 0 && pread(file_.get(), &last, 1, size - 1) == 1 && last != '\n') append("");
}

void Journal::append(std::string_view json) {
  const std::string line = std::string(json) + '\n';
  const off_t size = lseek(file_.get(), 0, SEEK_END);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(file_.get(), rest.data(), rest.size());
    if (written < 0) {
      const int error = errno;
      std::ignore = ftruncate(file_.get(), size);  // Failing that, the next reader drops the piece.
      fail_with(error);
    }
    rest.remove_prefix(written);
  }
}

void Journal::sync() {
  if (fdatasync(file_.get()) != 0) fail_with(errno);
}

void Journal::fail_with(int error) const { fail("cannot write '{}': {}", path_, std::strerror(error)); }

}  // namespace heddle::cli
