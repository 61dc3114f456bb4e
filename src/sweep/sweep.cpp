#include "src/sweep/sweep.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>

#include "src/errors.hpp"
#include "src/quoting.hpp"
#include "src/sweep/measure.hpp"
#include "src/sweep/process.hpp"
#include "src/sweep/report/view.hpp"
#include "src/sweep/results/run_json.hpp"
#include "src/units.hpp"

namespace heddle::cli {
namespace {

/// A closed standard error must not end the sweep.
void say(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::string format_estimate(std::chrono::steady_clock::duration time) {
  const int64_t seconds = std::chrono::ceil<std::chrono::seconds>(time).count();
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

/// The figures that a run will have are known beforehand, but for two families.
void check_figures(const Words& figures) {
  const Words known = standard_figures();
  for (const std::string& name : figures) {
    if (!name.starts_with(kMetricPrefix) && !name.starts_with("gc.phases.")) check_figure(name, known);
  }
}

}  // namespace

Sweep::Sweep(Plan plan) : plan_(std::move(plan)), configurations_(expand(plan_)) {
  std::vector<Labels> cells;
  for (const Configuration& configuration : configurations_) cells.push_back(configuration.axes);
  try {
    check_axes(plan_.view, axes_of(cells));
    check_figures(plan_.view.figures);
  } catch (const std::runtime_error& error) {
    fail("{}{}", plan_.view_place, error.what());
  }
}

// Each round starts one configuration later, so that none always comes first.
size_t Sweep::configuration_of(size_t job) const { return (job - 1 + repetition_of(job) - 1) % configurations_.size(); }

Sweep::Jobs Sweep::unfinished(Jobs jobs, const Progress& progress, bool or_failed) const {
  std::erase_if(jobs, [&](size_t job) {
    const std::optional<bool> ok = progress.outcome(configurations_[configuration_of(job)].axes, repetition_of(job));
    return ok && (*ok || !or_failed);
  });
  return jobs;
}

void Sweep::set_up() const {
  if (plan_.setup.text.empty()) return;
  Process shell{{"/bin/sh", "-c", plan_.setup.text}, Plan::kLongestTimeoutSeconds};
  shell.output = [](std::string_view line) { say(fmt::format("{}\n", line)); };
  const Outcome outcome = execute(shell);
  if (!outcome.failure.empty()) fail("{}the setup command failed: {}", plan_.setup.place, outcome.failure);
}

void Sweep::check(const Jobs& jobs) {
  Launcher launcher;
  for (const size_t job : jobs) {
    const size_t index = configuration_of(job);
    if (!launches_.contains(index)) launches_[index] = launcher.prepare(configurations_[index]);
  }
}

Run Sweep::run_job(size_t job, Journal& journal) const {
  const size_t index = configuration_of(job);
  const Configuration& configuration = configurations_[index];
  while (true) {
    Run run{plan_.program, configuration.axes, index, repetition_of(job)};
    run.view = plan_.view;
    try {
      journal.append(measure(launches_.at(index), configuration.hotspot.has_value(), plan_.timeout_seconds, run));
      journal.sync();
      return run;
    } catch (const Interrupted& interruption) {
      if (interruption.signal != SIGTSTP) throw;
      std::raise(SIGTSTP);  // A run that was suspended would measure the suspension, so it starts again.
    }
  }
}

void Sweep::run(const Jobs& jobs, Journal& journal, Progress& progress) const {
  const auto start = std::chrono::steady_clock::now();
  const std::string total = std::to_string(jobs.size());
  for (size_t done = 0; done < jobs.size(); ++done) {
    Labels axes = configurations_[configuration_of(jobs[done])].axes;
    if (plan_.hotspot.empty() && axes.size() > 1) axes.erase(axes.begin());
    say(fmt::format("[{:>{}}/{}] {} #{}: ", done + 1, total.size(), total, printable(describe(axes)),
                    repetition_of(jobs[done])));
    Run run;
    try {
      run = run_job(jobs[done], journal);
    } catch (...) {
      say("\n");
      throw;
    }
    progress.add(run);
    say(run.ok() ? format_duration(run.figures.at("wall_ns")) : printable(run.error.substr(0, run.error.find('\n'))));
    const size_t left = jobs.size() - done - 1;
    const auto each = (std::chrono::steady_clock::now() - start) / (done + 1);
    say(left == 0 ? "\n" : fmt::format(" ({} left)\n", format_estimate(each * left)));
  }
}

}  // namespace heddle::cli
