#include "src/explore/search.hpp"

#include <poll.h>

#include <list>
#include <set>

#include "runtime/explore/snapshot.hpp"
#include "src/errors.hpp"
#include "src/explore/child.hpp"
#include "src/explore/shrink.hpp"
#include "threading/clock.hpp"

namespace heddle::cli {
namespace {

using runtime::Message;
using runtime::Schedule;
using threading::kMillisecond;
using threading::kSecond;
using threading::now_ns;

constexpr int kLookMs = 20;
constexpr int64_t kTerminalProgressNs = 200 * kMillisecond;
constexpr int64_t kLoggedProgressNs = 5 * kSecond;
/// How long a run may go on once time is up: the first, and any other.
constexpr int64_t kFirstGraceNs = 60 * kSecond;
constexpr int64_t kGraceNs = 3 * kSecond;
constexpr int64_t kShrinkingNs = 3 * kSecond;
constexpr int kLongestTrialMs = 60'000;
/// Trials of a run that never ends stop at this share of its limit, and only the last is run in full.
constexpr uint64_t kShortTrialsPerLimit = 40;

std::optional<Schedule> run_trial(const Child& searcher, Schedule schedule) {
  schedule.preparations.clear();
  runtime::send_message(searcher.socket(), Message::Kind::Trial, to_text(schedule));
  pollfd answer{searcher.socket(), POLLIN, 0};
  if (TEMP_FAILURE_RETRY(poll(&answer, 1, kLongestTrialMs)) != 1) return std::nullopt;
  const std::optional<Message> message = runtime::receive_message(searcher.socket());
  if (!message || message->kind != Message::Kind::Trial) return std::nullopt;
  return runtime::parse_schedule(message->text, "a trial");
}

Schedule shrink_with(const Child& searcher, const Schedule& found) {
  const int64_t deadline_ns = now_ns() + kShrinkingNs;
  const bool never_ends = found.failure == runtime::kNoProgress;
  Schedule start = found;
  if (never_ends) start.step_limit = found.step_limit / kShortTrialsPerLimit;
  Schedule shrunk = shrink(start, [&](const Schedule& candidate) {
    return now_ns() < deadline_ns ? run_trial(searcher, candidate) : std::nullopt;
  });
  if (!never_ends) return shrunk;
  if (shrunk.turns.size() == found.turns.size()) return found;
  shrunk.step_limit = found.step_limit;
  const std::optional<Schedule> full = run_trial(searcher, shrunk);
  return full && full->failure == found.failure ? *full : found;
}

class Search {
 public:
  Search(const runtime::SearchSettings& settings, ExploreFigures& figures) : settings_(settings), figures_(figures) {}
  Search(const Search&) = delete;
  ~Search() { erase_progress(); }

  std::optional<Schedule> run(Subject& subject, const SearchLimits& limits, const KeepBug& keep) {
    for (unsigned index = 0; index < limits.processes; ++index) {
      // The first one boots alone, so that a program that cannot start says so once.
      while (index == 1 && searchers_.size() == 1 && board_.began_ns == 0) listen();
      if (index != 0 && (searchers_.empty() || bug_)) break;
      searchers_.emplace_back([&](int socket) {
        subject.run(runtime::direct_search(settings_, board_, socket, index == 0), settings_.junit);
      });
    }
    while (!searchers_.empty() && !bug_) {
      listen();
      show_progress();
      const int64_t overtime_ns = elapsed_ns() - limits.duration_ns;
      if (overtime_ns >= 0) board_.is_closed = true;
      if (overtime_ns >= (board_.schedules == 0 ? kFirstGraceNs : kGraceNs)) searchers_.clear();
    }
    erase_progress();
    figures_.schedules += board_.schedules;
    figures_.steps += board_.steps;
    figures_.search_ns += elapsed_ns();
    if (board_.schedules == 0) fail("no schedule ended in the time; the program may be waiting for input or output");
    if (!bug_) {
      fmt::print("{}No bug in {}{}\n", title(), tally(),
                 coverage_.empty() ? "." : ". The search is complete: it ran " + coverage_ + '.');
      if (const uint64_t excused = board_.excused) {
        fmt::print("{} of them failed, but only after timers were fired early to save steps. Raise --steps to check.\n",
                   excused);
      }
      return std::nullopt;
    }
    keep(*bug_);
    fmt::print("{}Found a bug after {}.\n", title(), tally());
    std::fflush(stdout);
    return shrink_with(searchers_.front(), *bug_);
  }

 private:
  int64_t elapsed_ns() const { return board_.began_ns == 0 ? 0 : now_ns() - board_.began_ns; }
  std::string title() const { return settings_.junit.empty() ? "" : runtime::printable(settings_.junit) + ": "; }

  std::string tally() const {
    const uint64_t schedules = board_.schedules;
    const double seconds = static_cast<double>(elapsed_ns() + 1) / kSecond;
    return fmt::format("{} schedule{} ({:.1f} s, {:.0f} a second)", schedules, schedules == 1 ? "" : "s", seconds,
                       static_cast<double>(schedules) / seconds);
  }

  void show_progress() {
    if (elapsed_ns() - shown_ns_ < (is_terminal_ ? kTerminalProgressNs : kLoggedProgressNs)) return;
    shown_ns_ = elapsed_ns();
    std::fputs(fmt::format("{}{}{}", title(), tally(), is_terminal_ ? "\x1b[K\r" : "\n").c_str(), stderr);
  }

  void erase_progress() const {
    if (is_terminal_ && shown_ns_ != 0) std::fputs("\x1b[K", stderr);
  }

  void listen() {
    std::vector<pollfd> sockets;
    for (const Child& searcher : searchers_) sockets.push_back({searcher.socket(), POLLIN, 0});
    if (poll(sockets.data(), sockets.size(), kLookMs) <= 0) return;
    auto searcher = searchers_.begin();
    for (auto socket = sockets.begin(); socket->revents == 0; ++socket) ++searcher;
    const std::optional<Message> message = runtime::receive_message(searcher->socket());
    if (!message) explain_loss(searcher->wait());
    switch (message->kind) {
      case Message::Kind::Race: return print_race(message->text);
      case Message::Kind::Error: fail("{}", message->text);
      case Message::Kind::Bug:
        bug_ = runtime::parse_schedule(message->text, "the failing schedule");
        return searchers_.remove_if([&](const Child& other) { return &other != &*searcher; }), void();
      case Message::Kind::Complete:
        coverage_ = message->text;
        figures_.is_complete = true;
        [[fallthrough]];
      default: searchers_.erase(searcher);
    }
  }

  [[noreturn]] void explain_loss(int status) const {
    if (board_.began_ns == 0) fail("{}the program did not begin", title());
    if (status == runtime::kCannotRestore)
      fail("cannot reset the VM: the program unmapped a file, or outgrew the saved state");
    fail("a process that ran schedules ended with status {}", status);
  }

  void print_race(const std::string& text) {
    const size_t key_end = text.find('\n');
    if (!races_.insert(text.substr(0, key_end)).second) return;
    ++figures_.races;
    erase_progress();
    fmt::print("{}\n", text.substr(key_end + 1));
  }

  const runtime::SearchSettings& settings_;
  ExploreFigures& figures_;
  const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  runtime::Board& board_ = runtime::make_lasting<runtime::Board>();
  std::list<Child> searchers_;
  std::set<std::string> races_;
  std::optional<Schedule> bug_;
  std::string coverage_;
  int64_t shown_ns_ = 0;
};

}  // namespace

std::optional<Schedule> search(Subject& subject, const runtime::SearchSettings& settings, const SearchLimits& limits,
                               ExploreFigures& figures, const KeepBug& keep) {
  return Search(settings, figures).run(subject, limits, keep);
}

}  // namespace heddle::cli
