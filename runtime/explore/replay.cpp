#include "runtime/explore/replay.hpp"

#include <algorithm>
#include <map>

#include "runtime/explore/narrator.hpp"
#include "runtime/explore/referee.hpp"
#include "runtime/explore/scripts.hpp"
#include "runtime/explore/warm_ups.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/thread_dump.hpp"
#include "runtime/seeded/tracker.hpp"

namespace heddle::runtime {
namespace {

uint64_t steps_of(const Schedule& schedule) {
  std::map<uint32_t, uint64_t> by_thread;
  for (const Turn& turn : schedule.turns) by_thread[turn.thread] = turn.until;
  uint64_t steps = 0;
  for (const auto& [thread, own] : by_thread) steps += own;
  return steps;
}

std::string count(size_t number, std::string_view noun, std::string_view plural = "s") {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : plural);
}

class Replay final : public Referee {
 public:
  Replay(Schedule schedule, std::string jdk, std::FILE* stream)
      : Referee(schedule.junit, schedule.failure == kPartialDeadlock),
        schedule_(std::move(schedule)),
        jdk_(std::move(jdk)),
        stream_(stream) {}

 private:
  Course begin(Thread& thread) override {
    bool is_prepared = true;
    for (const Preparation& preparation : schedule_.preparations) is_prepared &= prepare(thread, preparation);
    const uint64_t digest = digest_of_classes();
    if (!is_prepared || schedule_.classes_digest.value_or(digest) != digest) {
      changes_ += "The program's classes have changed since the schedule was recorded.\n";
    }
    if (!schedule_.jdk.empty() && schedule_.jdk != jdk_) {
      changes_ += fmt::format("The schedule was recorded on JDK {}, and this is {}.\n", printable(schedule_.jdk), jdk_);
    }
    if (schedule_.reseeds) reseed_library(schedule_.seed);
    return {schedule_.seed, &script_, schedule_.step_limit, &narrator_};
  }

  void halting(int status) override {
    // The launcher has said why.
    if (!has_started() && !is_leaving_) leave("heddle: the program did not begin\n", kTrouble);
    if (!is_leaving_) Referee::halting(status);
  }

  void conclude(std::string failure, const std::function<std::string()>& describe) override {
    const Dispatcher& dispatcher = tracker().dispatcher();
    if (!failure.empty()) ending_ = describe();
    script_.close(dispatcher.current(), dispatcher.check());
    if (failure != schedule_.failure && !schedule_.failure.empty()) {
      diverge(fmt::format("at its end: it should fail with {}, but it {}", printable(schedule_.failure),
                          failure.empty() ? "passed" : "failed with " + printable(failure)));
    }
    if (failure.empty()) leave(changes_, changes_.empty() ? kPassed : kTrouble);
    const size_t switches = std::max<size_t>(schedule_.turns.size(), 1) - 1;
    const size_t spurious = schedule_.spurious_wakes.size();
    leave(fmt::format("\nBug: {}\nThe schedule has {}, with {}{}.\n\n{}\n{}{}", printable(failure),
                      count(switches, "switch", "es"),
                      count(std::ranges::count(schedule_.turns, true, &Turn::is_preempted), "preemption"),
                      spurious == 0 ? "" : " and " + count(spurious, "spurious wake-up"), narrator_.story(), ending_,
                      changes_),
          kFoundBug);
  }

  [[noreturn]] void diverge(const std::string& how) {
    const Thread* thread = tracker().dispatcher().current().thread;
    if (ending_.empty() && thread != nullptr) ending_ = describe_threads({thread});
    leave(fmt::format("\n{}\n{}\nheddle: the replay diverged {}\n{}", narrator_.story(), ending_, how,
                      changes_.empty() ? "Its classes are the same, so something that it reads from outside differs.\n"
                                       : changes_),
          kTrouble);
  }

  [[noreturn]] void leave(const std::string& text, int status) {
    is_leaving_ = true;
    std::fwrite(text.data(), 1, text.size(), stream_);
    halt(status);
  }

  const Schedule schedule_;
  const std::string jdk_;
  std::FILE* stream_;
  ExactScript script_{schedule_, [this](const std::string& how) { diverge(how); }};
  Narrator narrator_{steps_of(schedule_)};
  std::string changes_;
  std::string ending_;
  bool is_leaving_ = false;
};

}  // namespace

Director& direct_replay(Schedule schedule, std::string jdk, std::FILE* stream) {
  return *new Replay(std::move(schedule), std::move(jdk), stream);
}

}  // namespace heddle::runtime
