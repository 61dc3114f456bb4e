#pragma once

// The list of choices in one run, and its stored form. docs/schedules.md describes the text.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::runtime {

/// A thread runs until it has taken `until` steps in all. Counting from its start, and not from the turn's, means
/// that turns can be dropped or merged with no change to the others.
struct Turn {
  uint32_t thread = 0;
  uint64_t until = 0;
  /// `Choice::check` at the end of the turn.
  std::optional<uint32_t> check = std::nullopt;
  /// The thread could have gone on.
  bool is_preempted = false;
};

/// At its `ordinal`th choice among a monitor's waiters, `thread` wakes `woken` rather than the oldest.
struct Wake {
  uint32_t thread = 0;
  uint32_t ordinal = 0;
  uint32_t woken = 0;
};

/// The `ordinal`th `wait` or `park` that the program's own code makes on `thread` returns for no reason.
struct SpuriousWake {
  uint32_t thread = 0;
  uint32_t ordinal = 0;
};

/// A `Chore`, or a warm-up, that is done before the program begins.
struct Preparation {
  enum class Kind : uint8_t { Load, Initialise, Link, Warm };
  Kind kind = Kind::Load;
  /// Of the class, or of the warm-up.
  std::string name;
  /// For `Link`: the method's place in its class, and the instruction's in the method.
  uint32_t method = 0;
  uint32_t bci = 0;
};

inline constexpr std::string_view kNoProgress = "no progress";
inline constexpr std::string_view kPartialDeadlock = "deadlock, while other threads go on";

struct Schedule {
  /// Where it was recorded, and what `heddle run` would take there.
  std::string directory;
  std::vector<std::string> arguments;
  /// `Class` or `Class#method`, if the program is a JUnit test.
  std::string junit;
  std::string jdk;
  /// Of the program's classes that are loaded once the preparations are done.
  std::optional<uint64_t> classes_digest;

  uint64_t seed = 0;
  /// The library's shared random generators follow from the seed, even if they were made before the first turn.
  bool reseeds = false;
  uint64_t step_limit = UINT64_MAX;
  /// How the run fails, in words that are the same for the same bug. Empty if it does not.
  std::string failure;

  std::vector<Preparation> preparations;
  std::vector<Turn> turns;
  std::vector<Wake> wakes;
  std::vector<SpuriousWake> spurious_wakes;
};

std::string to_text(const Schedule& schedule);

/// Lines end in '\n'. Throws std::runtime_error with a message that starts with `name` and the line.
Schedule parse_schedule(std::string_view text, std::string_view name);

/// With control characters escaped, so that a program's words cannot drive a terminal or forge a line.
std::string printable(std::string_view text);

}  // namespace heddle::runtime
