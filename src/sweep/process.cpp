#include "src/sweep/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>

#include "src/errors.hpp"
#include "src/files/descriptor.hpp"

namespace heddle::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLongestLine = size_t{1} << 20;
constexpr size_t kErrorsKept = 2000;
constexpr int kPipeBytes = 1 << 16;

int checked(int result) {
  if (result < 0) fail("cannot start a process: {}", std::strerror(errno));
  return result;
}

/// A pipe from the child, cut into lines.
class Channel {
 public:
  explicit Channel(LineSink sink) : sink_(std::move(sink)) {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC));
    reader.reset(ends[0]);
    const Descriptor low(ends[1]);
    writer.reset(checked(fcntl(low.get(), F_DUPFD_CLOEXEC, 10)));  // Clear of the numbers that the child is given.
    checked(fcntl(reader.get(), F_SETFL, O_NONBLOCK));
  }

  /// Takes what the pipe holds now.
  void read_some() {
    std::array<char, kPipeBytes> block;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const ssize_t size = read(reader.get(), block.data(), block.size());
    if (size == 0) reader.reset();
    for (ssize_t i = 0; i < size && sink_; ++i) {
      if (block[i] == '\n') {
        sink_(std::exchange(line_, {}));
      } else if (line_.size() < kLongestLine) {
        line_ += block[i];
      }
    }
  }

  void finish() {
    read_some();
    if (!line_.empty()) sink_(line_);
  }

  Descriptor reader;
  Descriptor writer;

 private:
  LineSink sink_;
  std::string line_;
};

/// Standard output, standard error and the side file: descriptors 1 to 3.
using Channels = std::array<Channel, 3>;

/// While it lives, the child's end and requests to stop arrive through a descriptor.
class Signals {
 public:
  Signals() {
    sigset_t wanted;
    sigemptyset(&wanted);
    std::signal(SIGCHLD, SIG_DFL);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGTSTP}) {
      struct sigaction action {};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&wanted, signal);  // As under nohup.
    }
    queue.reset(checked(signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK)));
    sigprocmask(SIG_BLOCK, &wanted, &previous);
  }
  ~Signals() { sigprocmask(SIG_SETMASK, &previous, nullptr); }

  /// 0 if none is waiting.
  int take() const {
    signalfd_siginfo info{};
    return read(queue.get(), &info, sizeof info) > 0 ? static_cast<int>(info.ssi_signo) : 0;
  }

  Descriptor queue;
  sigset_t previous{};
};

void confine(unsigned cpus) {
  cpu_set_t set;
  if (cpus == 0 || sched_getaffinity(0, sizeof set, &set) != 0) return;
  for (int cpu = CPU_SETSIZE - 1; static_cast<unsigned>(CPU_COUNT(&set)) > cpus; --cpu) CPU_CLR(cpu, &set);
  sched_setaffinity(0, sizeof set, &set);
}

[[noreturn]] void become(const Process& process, const Channels& channels, const Signals& signals, pid_t parent) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  for (int i = 0; i < std::ssize(channels); ++i) dup2(channels[i].writer.get(), i + 1);
  confine(process.cpus);
  std::signal(SIGPIPE, SIG_DFL);
  sigprocmask(SIG_SETMASK, &signals.previous, nullptr);
  Words words = process.command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  dprintf(STDERR_FILENO, "cannot run '%s': %s\n", arguments[0], std::strerror(errno));
  _exit(127);
}

/// Leaves the child unreaped, so that its group's number is not reused before the group is killed.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/// Returns SIGCHLD once the child has ended, another signal that came first, or 0 at the deadline.
int watch(pid_t child, Channels& channels, const Signals& signals, Clock::time_point deadline) {
  while (Clock::now() < deadline) {
    std::vector<pollfd> files = {{signals.queue.get(), POLLIN, 0}};
    for (const Channel& channel : channels) files.push_back({channel.reader.get(), POLLIN, 0});
    const int64_t left_ms = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    poll(files.data(), files.size(), static_cast<int>(std::clamp<int64_t>(left_ms, 0, INT32_MAX)));
    const int signal = signals.take();
    if (signal != 0 && (signal != SIGCHLD || has_ended(child))) return signal;
    for (Channel& channel : channels) channel.read_some();
  }
  return has_ended(child) ? SIGCHLD : 0;
}

int64_t nanoseconds(const timeval& time) { return (time.tv_sec * 1'000'000 + time.tv_usec) * 1000; }

}  // namespace

Outcome execute(const Process& process) {
  Outcome outcome;
  const auto keep_error = [&errors = outcome.errors](std::string_view line) {
    errors.append("\n").append(line.substr(0, kErrorsKept / 4));
    while (errors.size() > kErrorsKept) errors.erase(0, errors.find('\n', 1));
  };
  Channels channels = {Channel(process.output), Channel(keep_error), Channel(process.side_output)};
  const Signals signals;
  const pid_t parent = getpid();
  const Clock::time_point start = Clock::now();
  const pid_t child = checked(fork());
  if (child == 0) become(process, channels, signals, parent);
  setpgid(child, child);
  for (Channel& channel : channels) channel.writer.reset();

  const int signal = watch(child, channels, signals, start + std::chrono::seconds(process.timeout_seconds));
  outcome.wall_ns = std::chrono::nanoseconds(Clock::now() - start).count();
  kill(-child, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (signal != 0 && signal != SIGCHLD) throw Interrupted{signal};
  for (Channel& channel : channels) channel.finish();

  outcome.cpu_ns = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
  outcome.peak_rss_bytes = usage.ru_maxrss * 1024;
  outcome.timed_out = signal == 0;
  if (outcome.timed_out) {
    outcome.failure = fmt::format("still running after {} s{}", process.timeout_seconds, outcome.errors);
  } else if (WIFSIGNALED(status)) {
    outcome.failure =
        fmt::format("ended by signal {} ({}){}", WTERMSIG(status), strsignal(WTERMSIG(status)), outcome.errors);
  } else if (WEXITSTATUS(status) != 0) {
    outcome.failure = fmt::format("exit status {}{}", WEXITSTATUS(status), outcome.errors);
  }
  return outcome;
}

}  // namespace heddle::cli
