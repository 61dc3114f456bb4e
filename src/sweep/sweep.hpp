#pragma once

#include "src/sweep/launch.hpp"
#include "src/sweep/results/journal.hpp"

namespace heddle::cli {

/// The jobs of a plan, numbered from 1 in the order in which they run: every configuration once, then all again.
class Sweep {
 public:
  using Jobs = std::vector<size_t>;

  /// Throws if the plan is at fault in a way that does not depend on the machine.
  explicit Sweep(Plan plan);

  const Plan& plan() const { return plan_; }
  size_t size() const { return configurations_.size() * plan_.repetitions; }

  /// Those of `jobs` that have no result or, with `or_failed`, no good one.
  Jobs unfinished(Jobs jobs, const Progress& progress, bool or_failed) const;

  /// Runs the plan's setup command, if it has one.
  void set_up() const;

  /// Throws if any of `jobs` could not start.
  void check(const Jobs& jobs);

  /// Runs checked jobs one at a time, with progress on standard error. Throws `Interrupted`.
  void run(const Jobs& jobs, Journal& journal, Progress& progress) const;

 private:
  size_t configuration_of(size_t job) const;
  uint64_t repetition_of(size_t job) const { return (job - 1) / configurations_.size() + 1; }
  Run run_job(size_t job, Journal& journal) const;

  Plan plan_;
  std::vector<Configuration> configurations_;
  std::map<size_t, Launch> launches_;  ///< By configuration.
};

}  // namespace heddle::cli
