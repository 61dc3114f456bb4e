#include <csignal>
#include <filesystem>
#include <numeric>

#include "src/errors.hpp"
#include "src/files/output_file.hpp"
#include "src/quoting.hpp"
#include "src/sweep/flags.hpp"
#include "src/sweep/process.hpp"
#include "src/sweep/report/report.hpp"
#include "src/sweep/results/reader.hpp"
#include "src/sweep/sweep.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

std::string job_word(const std::string& word) {
  if (word.find('\n') != std::string::npos) fail("a job takes one line, so '{}' cannot be in it", printable(word));
  return shell_word(word);
}

/// A sweep file's paths are relative to its folder, so that is where its programs are checked and run.
class InFolderOf {
 public:
  explicit InFolderOf(const fs::path& file) {
    if (file.has_parent_path()) fs::current_path(file.parent_path());
  }
  ~InFolderOf() {
    std::error_code gone;
    fs::current_path(previous_, gone);
  }

 private:
  fs::path previous_ = fs::current_path();
};

class SweepCommand final : public Command {
 public:
  Syntax syntax() override { return flags_.syntax(); }

  int run() override {
    const bool one_job = flags_.job != SweepFlags::kUnset;
    if (int{one_job} + int{flags_.list_jobs} + int{!flags_.merged.empty()} > 1) {
      fail("only one of --jobs, --job and --merge may be given");
    }
    const std::string name = flags_.file.empty() ? "sweep" : fs::path(flags_.file).stem().string();
    if (flags_.output.empty()) flags_.output = name + ".jsonl";
    if (flags_.page.empty()) flags_.page = fs::path(flags_.output).replace_extension(".html");
    try {
      if (!flags_.merged.empty()) return merge();
      Sweep sweep(flags_.plan());
      return flags_.list_jobs ? list_jobs(sweep) : one_job ? run_one(sweep) : run_all(sweep);
    } catch (const Interrupted& interruption) {
      std::fputs("heddle: interrupted; the same command resumes the sweep\n", stderr);
      std::raise(interruption.signal);
      return EXIT_FAILURE;
    }
  }

 private:
  static Sweep::Jobs every_job(const Sweep& sweep) {
    Sweep::Jobs jobs(sweep.size());
    std::iota(jobs.begin(), jobs.end(), 1);
    return jobs;
  }

  /// Where a job that runs by itself puts its result: a file of its own, since appending is not atomic over NFS.
  fs::path file_of_job(size_t job) const {
    return fs::path(flags_.output).replace_extension(".jobs") / fmt::format("{:06}.jsonl", job);
  }

  Report report() const { return {{flags_.output}, flags_.page, flags_.csv}; }

  void prepare(Sweep& sweep, const Sweep::Jobs& jobs) const {
    const InFolderOf folder(flags_.file);
    if (flags_.job == SweepFlags::kUnset) sweep.set_up();
    sweep.check(jobs);
  }

  /// Returns how many of the checked `jobs` have failed, now or before.
  size_t run_unfinished(const Sweep& sweep, const Sweep::Jobs& jobs, const std::string& path) const {
    Progress progress(sweep.plan().program);
    Journal journal(path, progress);
    const Sweep::Jobs pending = sweep.unfinished(jobs, progress, flags_.retry);
    std::signal(SIGPIPE, SIG_IGN);
    if (pending.size() < jobs.size()) {
      std::fprintf(stderr, "heddle: %zu of %zu runs are already in '%s'; remove it to start afresh\n",
                   jobs.size() - pending.size(), jobs.size(), path.c_str());
    }
    const InFolderOf folder(flags_.file);
    sweep.run(pending, journal, progress);
    std::signal(SIGPIPE, SIG_DFL);
    return sweep.unfinished(jobs, progress, true).size();
  }

  int run_all(Sweep& sweep) const {
    Report outputs = report();
    prepare(sweep, every_job(sweep));
    const size_t failed = run_unfinished(sweep, every_job(sweep), flags_.output);
    outputs.write(sweep.plan().view);
    if (failed > 0) fail("{} of {} runs failed; --retry runs those again", failed, sweep.size());
    return EXIT_SUCCESS;
  }

  int run_one(Sweep& sweep) const {
    if (flags_.job < 1 || flags_.job > sweep.size()) fail("--job {}: the jobs are 1 to {}", flags_.job, sweep.size());
    prepare(sweep, {flags_.job});
    const fs::path file = file_of_job(flags_.job);
    std::error_code reported_on_opening;
    fs::create_directory(file.parent_path(), reported_on_opening);
    return run_unfinished(sweep, {flags_.job}, file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }

  int list_jobs(Sweep& sweep) const {
    Progress progress(sweep.plan().program);
    if (fs::exists(flags_.output)) read_runs(flags_.output, [&](const Run& run, auto) { progress.add(run); });
    prepare(sweep, every_job(sweep));
    const std::string opening = fmt::format("cd {} && {} sweep", job_word(fs::current_path()), job_word(own_path()));
    std::string closing = fmt::format("{}--output {}", flags_.retry ? "--retry " : "", job_word(flags_.output));
    for (const std::string& word : flags_.plan_arguments()) closing += ' ' + job_word(word);
    std::string lines;
    for (const size_t job : sweep.unfinished(every_job(sweep), progress, flags_.retry)) {
      lines += fmt::format("{} --job {} {}\n", opening, job, closing);
    }
    OutputFile("/dev/stdout").write(lines);
    return EXIT_SUCCESS;
  }

  int merge() const {
    std::optional<Sweep> sweep;
    if (!flags_.program.empty() && (flags_.program[0].ends_with(".jsonl") || fs::is_directory(flags_.program[0]))) {
      fail("--merge takes one file or folder; repeat it for '{}'", flags_.program[0]);
    }
    if (!flags_.file.empty() || !flags_.program.empty()) sweep.emplace(flags_.plan());
    Report outputs = report();
    Words files;
    for (const std::string& path : flags_.merged) {
      for (const std::string& file : results_files(path)) files.push_back(file);
    }
    Progress progress(sweep ? std::optional(sweep->plan().program) : std::nullopt);
    Progress trial = progress;  // Nothing is added unless all of it can be.
    for (const std::string& file : files) {
      read_runs(file, [&](const Run& run, std::string_view json) {
        trial.add(run);
        if (json.find('\n') != std::string_view::npos) fail("a run must be on one line");
      });
    }
    Journal journal(flags_.output, progress);
    for (const std::string& file : files) {
      read_runs(file, [&](const Run& run, std::string_view json) {
        if (progress.add(run)) journal.append(json);
      });
    }
    journal.sync();
    outputs.write(sweep ? sweep->plan().view : flags_.view);
    const size_t missing = sweep ? sweep->unfinished(every_job(*sweep), progress, false).size() : 0;
    if (missing > 0) fail("{} of {} runs have no result yet; --jobs lists them", missing, sweep->size());
    return EXIT_SUCCESS;
  }

  SweepFlags flags_;
};

}  // namespace

HEDDLE_TOOL Command* heddle_tool_sweep() { return new SweepCommand; }

}  // namespace heddle::cli
