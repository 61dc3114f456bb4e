#pragma once

#include <functional>

#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// Is given each line without its end. Only the start of a very long line is kept.
using LineSink = std::function<void(std::string_view line)>;

struct Process {
  /// A file that the command may write, which leads to `side_output`. So no run leaves a temporary file behind.
  static constexpr std::string_view kSideFile = "/dev/fd/3";

  Words command;
  uint64_t timeout_seconds = 0;
  unsigned cpus = 0;  ///< If not 0, it is confined to at most so many.
  LineSink output = {};
  LineSink side_output = {};
};

struct Outcome {
  std::string failure;  ///< How it ended, then the end of its standard error. Empty if it succeeded.
  std::string errors;   ///< The end of its standard error.
  bool timed_out = false;
  int64_t wall_ns = 0;
  int64_t cpu_ns = 0;
  int64_t peak_rss_bytes = 0;
};

/// This process was told to end by `signal`.
struct Interrupted {
  int signal;
};

/// Runs a command with no input, and leaves none of its process group behind. Throws `Interrupted`, having killed it,
/// at SIGINT, SIGTERM, SIGHUP or SIGTSTP.
Outcome execute(const Process& process);

}  // namespace heddle::cli
