#pragma once

#include "src/commands/command.hpp"
#include "src/sweep/plan.hpp"

namespace heddle::cli {

/// The command line of `heddle sweep`.
struct SweepFlags {
  static constexpr uint64_t kUnset = UINT64_MAX;

  Syntax syntax();
  /// The file's plan, if one is named, with the flags laid over it.
  Plan plan() const;
  /// The arguments that lead to the same plan.
  Words plan_arguments() const;

  // What to run.
  std::string file;
  Words program, schedulers, collectors, workers, heaps, arguments, options, varied, hotspot_flags;
  bool hotspot = false;
  std::string setup;
  uint64_t repetitions = kUnset;
  uint64_t timeout_seconds = kUnset;
  View view;

  // What to do with it.
  std::string output, page, csv;
  bool retry = false;
  bool list_jobs = false;
  uint64_t job = kUnset;
  Words merged;

 private:
  std::vector<Argument> plan_syntax();
};

}  // namespace heddle::cli
