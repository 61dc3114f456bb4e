#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/jdk/options.hpp"

namespace heddle::cli {

/// What the options have asked for so far.
struct Settings {
  enum class Action { Run, Help, List, Version };

  runtime::Options vm;
  Action action = Action::Run;
  bool show_version = false;
  /// `java` answers `--help` and `--version` on standard output, and their one-dash forms on standard error.
  bool answer_on_stdout = false;
  std::optional<runtime::Program::Kind> program_kind;  ///< Set by `-jar`, `-m` and `--source`.
  runtime::Queries queries;
  bool dry_run = false;
  std::vector<std::string> logged_methods;
  std::string stats_path;
  std::string trace_path;
  size_t trace_events = 200'000;
  std::optional<size_t> max_heap;
  std::optional<double> heap_percentage;  ///< Of memory, for want of `max_heap`.
  bool ignore_unknown_flags = false;
  std::vector<std::string> unknown_flags;  ///< `-XX:` flags, judged last since a later flag may excuse them.
  std::vector<std::string> ignored;        ///< Options that mean nothing here.
  std::vector<std::string> notices;        ///< Whole lines for standard error.

  /// Null if the system property is not set.
  const std::string* property(std::string_view name) const;
  void set_property(std::string_view name, std::string_view value);
  /// Sets the first free one of `prefix.0`, `prefix.1`, ...
  void add_numbered_property(std::string_view prefix, std::string_view value);
};

}  // namespace heddle::cli
