#pragma once

// How `heddle explore` and `heddle step` talk with the processes that run the VM for them.

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::runtime {

/// In memory that they all share. It starts as zeros.
struct Board {
  std::atomic<uint64_t> claimed;
  std::atomic<uint64_t> schedules;
  std::atomic<uint64_t> steps;
  /// Runs whose failure does not count, since their timers were fired early.
  std::atomic<uint64_t> excused;
  /// In steps, of those that have ended. Searchers race to raise it.
  std::atomic<uint64_t> longest_run;
  /// When the first schedule began, by `now_ns`.
  std::atomic<int64_t> began_ns;
  std::atomic<bool> is_closed;
};

struct Message {
  enum class Kind : uint32_t {
    Tests,     ///< The names of a class's JUnit tests, one to a line.
    Bug,       ///< A schedule that fails. The searcher then answers `Trial`s.
    Race,      ///< A key, a line end and a description.
    Complete,  ///< No schedule is left to try. The text says among which.
    Done,      ///< The board is closed, or all the schedules are claimed.
    Error,     ///< Why the searcher cannot go on.
    Trial,     ///< To a searcher: a schedule to follow loosely. From it: the one that it then ran.
    Command,   ///< From the stepper: it wants one. To it: the line.
    Save,      ///< From the stepper: a path, a line end and the schedule to write there.
    Restart,   ///< From the stepper, before it ends: the journal for the next.
  };
  Kind kind;
  std::string text;
};

/// Both block, on a stream socket, and give up if its other end is closed.
void send_message(int socket, Message::Kind kind, std::string_view text = {});
std::optional<Message> receive_message(int socket);

}  // namespace heddle::runtime
