#include "src/sweep/report/collection.hpp"

#include <algorithm>
#include <unordered_map>

#include "src/errors.hpp"
#include "src/sweep/results/reader.hpp"

namespace heddle::cli {
namespace {

struct Entry {
  Run run;
  const std::string* path;
};

/// Whether the sweeps' runs disagree on the program, or two inputs hold different good runs of one job.
bool are_rivals(const std::vector<Entry>& entries) {
  std::unordered_map<std::string, const Entry*> jobs;
  const Words* program = nullptr;
  for (const Entry& entry : entries) {
    if (entry.run.repetition == 0) continue;
    if (program != nullptr && *program != entry.run.program) return true;
    program = &entry.run.program;
    if (!entry.run.ok()) continue;
    const Entry* first = jobs.emplace(job_key(entry.run.axes, entry.run.repetition), &entry).first->second;
    if (first->path != entry.path && first->run.figures != entry.run.figures) return true;
  }
  return false;
}

/// Adds what tells rival sweeps apart. Within one input, that can only be the program.
void label_rivals(std::vector<Entry>& entries) {
  std::map<const std::string*, Words> programs;
  for (auto& [run, path] : entries) {
    if (run.repetition != 0 && programs.emplace(path, run.program).first->second != run.program) {
      fail("'{}' mixes sweeps of different programs; give each a file of its own, and name them all", *path);
    }
    run.axes.insert(run.axes.begin(), {"file", *path});
    run.configuration += (path - entries.front().path) * kMostRuns;
  }
}

}  // namespace

std::vector<Run> collect_runs(const Words& paths) {
  std::vector<Entry> entries;
  for (const std::string& path : paths) {
    const size_t before = entries.size();
    for (const std::string& file : results_files(path)) {
      read_runs(file, [&](Run run, auto) {
        if (entries.size() == 2 * kMostRuns) fail("a report takes at most {} runs", entries.size());
        entries.push_back({std::move(run), &path});
      });
    }
    if (entries.size() == before && paths.size() == 1) fail("'{}' holds no runs", path);
  }
  if (entries.empty()) fail("none of these files holds a run");
  if (are_rivals(entries)) label_rivals(entries);

  std::vector<Run> runs;
  std::unordered_map<std::string, size_t> jobs;
  std::unordered_map<std::string, uint64_t> repetitions;
  for (auto& [run, path] : entries) {
    if (run.repetition == 0) run.repetition = ++repetitions[configuration_key(run.axes)];
    const auto [job, is_first] = jobs.emplace(job_key(run.axes, run.repetition), runs.size());
    if (is_first) {
      runs.push_back(std::move(run));
    } else if (!runs[job->second].ok()) {
      runs[job->second] = std::move(run);
    }
  }
  std::ranges::stable_sort(runs, {}, [](const Run& run) { return std::pair(run.configuration, run.repetition); });
  return runs;
}

}  // namespace heddle::cli
