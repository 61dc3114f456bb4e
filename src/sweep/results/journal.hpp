#pragma once

#include <optional>
#include <unordered_map>

#include "src/files/descriptor.hpp"
#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// Which jobs of one sweep have a result.
class Progress {
 public:
  /// With no `program`, the first run decides which sweep this is.
  explicit Progress(std::optional<Words> program) : program_(std::move(program)) {}

  /// Returns whether `run` is news: the first result of its job, or the first good one. Throws if it is of another
  /// sweep.
  bool add(const Run& run);
  /// Whether the job succeeded. Absent if it has no result.
  std::optional<bool> outcome(const Labels& axes, uint64_t repetition) const;

 private:
  std::optional<Words> program_;
  std::unordered_map<std::string, bool> succeeded_;
};

/// A results file that this process alone appends to. A line is on disk whole, or not there at all.
class Journal {
 public:
  /// Creates the file, or adds the runs that it holds to `progress`. Throws if it is damaged or in use.
  Journal(const std::string& path, Progress& progress);

  void append(std::string_view json);
  /// Makes what was appended survive a loss of power.
  void sync();

 private:
  [[noreturn]] void fail_with(int error) const;

  std::string path_;
  Descriptor file_;
};

}  // namespace heddle::cli
