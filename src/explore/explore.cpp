#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "runtime/explore/junit.hpp"
#include "runtime/explore/replay.hpp"
#include "src/errors.hpp"
#include "src/explore/child.hpp"
#include "src/explore/commands.hpp"
#include "src/explore/search.hpp"
#include "src/quoting.hpp"
#include "src/stats/stats_report.hpp"
#include "src/stats/usage_meter.hpp"
#include "threading/clock.hpp"

namespace heddle::cli {
namespace {

using runtime::Message;
using runtime::Schedule;
using threading::kSecond;

constexpr uint64_t kUnset = UINT64_MAX;
constexpr uint64_t kDefaultSchedules = 100'000;
constexpr int64_t kDefaultDurationNs = 10 * kSecond;
constexpr uint64_t kMostProcesses = 1024;
constexpr uint64_t kLeastStepLimit = 10'000;
constexpr double kMostSeconds = 1e9;

constexpr std::string_view kClosing = R"(Exits with 1 at a bug, 0 if there is none, and 2 on any other error.
With no limit given, it stops after 10 seconds or 100000 schedules.

Examples:
  heddle explore -cp classes Bank
  heddle explore --races --schedules 5000 -cp classes Bank
  heddle explore -cp classes:junit.jar:hamcrest.jar --junit BankTest#transfers)";

int64_t parse_seconds(const std::string& text) {
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  const std::string_view unit(end, text.data() + text.size());
  if (error != std::errc() || !(unit.empty() || unit == "s") || !(seconds > 0 && seconds <= kMostSeconds)) {
    fail("--time {}: expected a positive number of seconds", text);
  }
  return static_cast<int64_t>(seconds * kSecond);
}

std::vector<std::string> list_tests(Subject& subject, const std::string& junit) {
  if (junit.empty() || junit.find('#') != std::string::npos) return {junit};
  const Child lister([&](int socket) {
    subject.program.driver = [&](runtime::Thread& thread) {
      std::string lines;
      for (const std::string& name : runtime::list_junit_tests(thread, junit)) lines += name + '\n';
      runtime::send_message(socket, Message::Kind::Tests, lines);
      _exit(0);
    };
    runtime::run_program(subject.settings.vm, subject.program, {});
  });
  const std::optional<Message> message = runtime::receive_message(lister.socket());
  if (!message) fail("cannot load the test class {}", junit);
  std::vector<std::string> tests;
  std::istringstream lines(message->text);
  for (std::string name; std::getline(lines, name);) tests.push_back(name);
  return tests;
}

/// With those of the processes that searched.
ProcessUsage whole_usage(const UsageMeter& meter) {
  ProcessUsage usage = meter.read();
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  for (const timeval& time : {children.ru_utime, children.ru_stime}) {
    usage.cpu_ns += time.tv_sec * kSecond + time.tv_usec * threading::kMicrosecond;
  }
  usage.peak_rss_bytes = std::max<uint64_t>(usage.peak_rss_bytes, children.ru_maxrss * 1024);
  return usage;
}

class Explore final : public Command {
 public:
  Syntax syntax() override {
    return {{{"--schedules", "N", "stop after this many schedules", &schedules_},
             {"--time", "SECONDS", "stop after this long", &time_},
             {"--out", "FILE", "where to write a failing schedule (default: NAME.schedule)", &out_},
             {"--junit", "CLASS[#METHOD]", "explore JUnit 4 or 5 tests, each by itself", &settings_.junit},
             {"--races", "", "report data races, with both stacks", &settings_.reports_races},
             {"--strategy", "NAME[:KEY=VALUE,...]", "how schedules are chosen: built in (heddle --list) or a plug-in",
              &strategy_},
             {"--steps", "N", "call a run stuck after this many steps (default: by the runs so far)",
              &settings_.step_limit},
             {"--seed", "N", "draw other schedules", &settings_.seed},
             {"--workers", "N", "processes that search (default: the usable CPUs)", &processes_}},
            &command_.arguments,
            kClosing};
  }

  int failure_status() const override { return runtime::kTrouble; }

  int run() override {
    const UsageMeter meter;
    SearchLimits limits = check_settings();
    command_ = schedule_for(command_.arguments);
    command_.junit = settings_.junit;
    Subject subject(command_);
    if (!command_.junit.empty() && !subject.program.arguments.empty()) fail("--junit takes the place of a program");
    if (!subject.settings.trace_path.empty()) fail("--trace is for one run: give it to heddle replay");
    StatsReport stats(subject.settings);
    drop_statistics(subject.settings);
    if (out_.empty()) out_ = default_out(subject.program);
    OutputFile out(out_);
    const auto keep = [&](Schedule found) {
      if (out.is_replaced()) store(subject, found, out);
    };
    // A reader that has gone must not cost the schedule.
    std::signal(SIGPIPE, [](int /*number*/) {});

    ExploreFigures figures;
    std::optional<Schedule> bug;
    for (const std::string& test : list_tests(subject, command_.junit)) {
      settings_.junit = test;
      bug = search(subject, settings_, limits, figures, keep);
      if (bug && limits.processes > 1 && !fails_alone(subject, *bug)) {
        fmt::print(
            "It does not fail by itself, so the processes may have met over a file or a port. Searching in one.\n");
        std::fflush(stdout);
        if (out.is_replaced()) std::filesystem::remove(out_);
        limits.processes = 1;
        bug = search(subject, settings_, limits, figures, keep);
      }
      if (bug) break;
    }
    figures.bugs = bug ? 1 : 0;
    stats.write({subject.settings.vm, subject.program, {}, whole_usage(meter), &figures});
    return bug ? report(subject, *bug, out) : runtime::kPassed;
  }

 private:
  SearchLimits check_settings() {
    if (schedules_ == 0) fail("--schedules 0: expected at least 1");
    if (processes_ == 0 || processes_ > kMostProcesses)
      fail("--workers {}: expected from 1 to {}", processes_, kMostProcesses);
    if (settings_.step_limit != 0 && settings_.step_limit < kLeastStepLimit) {
      fail("--steps {}: expected at least {}", settings_.step_limit, kLeastStepLimit);
    }
    settings_.strategy = runtime::parse_strategy(strategy_);
    const bool is_systematic = settings_.strategy.info->is_systematic;
    const bool has_limit = schedules_ != kUnset || !time_.empty();
    settings_.schedules = has_limit ? schedules_ : kDefaultSchedules;
    return {is_systematic ? 1 : static_cast<unsigned>(processes_), !time_.empty() ? parse_seconds(time_)
                                                                   : has_limit    ? INT64_MAX
                                                                                  : kDefaultDurationNs};
  }

  /// They are of the search, so no single run gathers them, and no replay writes them.
  void drop_statistics(Settings& settings) {
    if (settings.stats_path.empty()) return;
    std::vector<std::string>& words = command_.arguments;
    const auto is_stats = [](const std::string& word) { return word == "--stats" || word.starts_with("--stats="); };
    if (const auto option = std::ranges::find_if(words, is_stats); option != words.end()) {
      words.erase(option, option + (*option == "--stats" ? 2 : 1));
    }
    settings.stats_path.clear();
    settings.vm.threading.statistics = false;
  }

  static std::string default_out(const runtime::Program& program) {
    std::string name = std::filesystem::path(program.name).filename();
    if (name.ends_with(".java") || name.ends_with(".jar") || name.ends_with(".j")) name.erase(name.rfind('.'));
    return name.substr(name.rfind('.') + 1) + ".schedule";
  }

  /// Completes the schedule. If the file cannot take it, standard output does.
  void store(const Subject& subject, Schedule& bug, OutputFile& out) const {
    bug.arguments = command_.arguments;
    bug.directory = command_.directory;
    bug.junit = settings_.junit;
    bug.jdk = subject.jdk_version;
    try {
      out.write(to_text(bug));
    } catch (const std::runtime_error&) {
      std::fputs(to_text(bug).c_str(), stdout);
      throw;
    }
  }

  bool fails_alone(Subject& subject, const Schedule& bug) const {
    // Such a run takes seconds, and no other process is the cause of it.
    if (bug.failure == runtime::kNoProgress) return true;
    Child replay([&](int /*socket*/) {
      runtime::silence_program();
      Schedule schedule = bug;
      schedule.junit = settings_.junit;
      subject.run(runtime::direct_replay(std::move(schedule), subject.jdk_version, stdout), settings_.junit);
    });
    return replay.wait() == runtime::kFoundBug;
  }

  /// The report comes from a replay in a fresh process, which proves the file as well.
  int report(Subject& subject, Schedule& bug, OutputFile& out) {
    store(subject, bug, out);
    Child replay([&](int /*socket*/) {
      if (std::freopen("/dev/null", "r", stdin) == nullptr) fail("cannot open /dev/null");
      subject.run(runtime::direct_replay(bug, subject.jdk_version, stdout), bug.junit);
    });
    if (replay.wait() != runtime::kFoundBug) {
      fail("the schedule in {} failed once ({}), but not again: the program depends on something outside the VM", out_,
           runtime::printable(bug.failure));
    }
    if (bug.failure == runtime::kNoProgress)
      fmt::print("\nIf the program only needs longer, raise the limit with --steps.\n");
    fmt::print("\nTo see it again:\nheddle replay {}\n", shell_word(out_.starts_with('-') ? "./" + out_ : out_));
    return runtime::kFoundBug;
  }

  Schedule command_;
  runtime::SearchSettings settings_;
  uint64_t schedules_ = kUnset;
  uint64_t processes_ = threading::available_cpus();
  std::string time_;
  std::string out_;
  std::string strategy_ = "mixed";
};

}  // namespace

Command* create_explore_command() { return new Explore; }

}  // namespace heddle::cli
