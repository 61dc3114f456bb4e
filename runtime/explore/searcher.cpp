// A restore undoes all that a run did, to this object too. Only `Memory` and the board outlive it.

#include "runtime/explore/searcher.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "gc/low_memory.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/explore/lessons.hpp"
#include "runtime/explore/races.hpp"
#include "runtime/explore/referee.hpp"
#include "runtime/explore/scripts.hpp"
#include "runtime/explore/snapshot.hpp"
#include "runtime/explore/warm_ups.hpp"
#include "runtime/jit/jit.hpp"
#include "runtime/seeded/tracker.hpp"
#include "threading/clock.hpp"
#include "threading/stack_reserve.hpp"

namespace heddle::runtime {
namespace {

using Kind = Message::Kind;

/// The step limit is a multiple of the longest run that has ended, and until there is one it is generous.
constexpr uint64_t kLeastStepLimit = 10'000'000;
constexpr uint64_t kFirstStepLimit = 200'000'000;
constexpr uint64_t kStepLimitPerLongest = 20;
constexpr uint64_t kLeastUnfairSteps = 200'000;
constexpr uint64_t kUnfairStepsPerLongest = 4;
/// The race detector watches every run until so many in a row have shown nothing new, and then one in so many.
constexpr uint64_t kWatchedRuns = 32;
constexpr uint32_t kMostReservedStacks = 512;

struct Memory {
  alignas(gc::kPageSize) std::array<std::byte, kStrategyMemorySize> strategy;
  Lessons lessons;
  KeySet racing_sites;
  KeySet reported_races;
  uint64_t runs;
  uint64_t runs_since_new_sites;
  uint64_t synchronising_steps;
  uint64_t contended_steps;
  uint64_t shortest_run;
  uint32_t most_threads;
  bool has_collected;
  bool is_exhausted;
  bool answers_trials;
};

/// Stops quickening that would need a chore.
struct NeedsChore {};

std::string describe(const Coverage& coverage) {
  const std::string which = coverage.is_whole
                                ? "every schedule"
                                : fmt::format("every schedule with at most {} preemption{}",
                                              coverage.finished_bounds - 1, coverage.finished_bounds == 2 ? "" : "s");
  return coverage.was_cut ? which + ", though only the start of the longest" : which;
}

class Searcher final : public Referee {
 public:
  Searcher(const SearchSettings& settings, Board& board, int socket, bool is_first)
      : Referee(settings.junit, true), settings_(settings), board_(board), socket_(socket), is_first_(is_first) {}

 private:
  enum class Task : uint8_t { None, Chores, Quickening };

  bool needs_one_thread() const override { return true; }

  bool started(Class& first) override {
    silence_program();
    return Referee::started(first);
  }

  Course begin(Thread& thread) override {
    std::string error;
    try {
      do {
        collections_ = vm.heap->statistics().collections;
        schedule_.classes_digest = digest_of_classes();
        save_process();
      } while (learn(thread));
      return memory_.answers_trials ? next_trial() : next_schedule();
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    leave(Kind::Error, error);
  }

  /// Returns whether the VM has changed.
  bool learn(Thread& thread) {
    const size_t preparations = schedule_.preparations.size();
    task_ = Task::Chores;
    const auto do_ahead = [&](const Preparation& preparation) {
      const uint64_t transitions = tracker().dispatcher().transitions();
      if (!prepare(thread, preparation) || transitions != tracker().dispatcher().transitions()) give_up_chore();
      schedule_.preparations.push_back(preparation);
    };
    memory_.lessons.do_chores(do_ahead);
    if (schedule_.preparations.size() != preparations) warm_library(do_ahead);
    const bool did_chores = schedule_.preparations.size() != preparations;
    if (did_chores) restart_strategy();
    task_ = Task::Quickening;
    const bool quickened =
        memory_.lessons.quicken([&](Method& method, uint32_t bci) { return quicken(thread, method, bci); });
    task_ = Task::None;
    const bool compiled =
        memory_.lessons.compile([&](Method& method) { jit::compile_without_profile(thread, method); });
    const bool emptied = empty_nursery(thread, did_chores);
    // Mapping a stack would make every restore a slow one.
    const uint32_t stacks = std::min(memory_.most_threads, kMostReservedStacks);
    if (stacks <= reserved_stacks_) return did_chores || quickened || compiled || emptied;
    threading::reserve_stacks(thread, reserved_stacks_ = stacks);
    return true;
  }

  /// A VM that was saved with a nursery nearly full would collect it in every run. Returns whether it did anything.
  bool empty_nursery(Thread& thread, bool has_allocated) {
    is_nursery_empty_ &= !has_allocated;
    if (!std::exchange(memory_.has_collected, false) || std::exchange(is_nursery_empty_, true)) return false;
    vm.heap->charge(thread, vm.heap->capacity());
    return true;
  }

  void warm_library(const std::function<void(const Preparation&)>& do_ahead) {
    if (memory_.lessons.has_configured_library()) return;
    for (const std::string_view name : wanted_warm_ups()) {
      if (std::ranges::find(schedule_.preparations, name, &Preparation::name) != schedule_.preparations.end()) continue;
      memory_.lessons.do_unless_banned({Preparation::Kind::Warm, std::string(name)}, do_ahead);
    }
  }

  static bool quicken(Thread& thread, Method& method, uint32_t bci) {
    try {
      return quicken_ahead(thread, method, bci);
    } catch (const NeedsChore&) {
    } catch (const JavaException&) {
      take_exception(thread);
    }
    return false;
  }

  void about_to_do(const Chore& chore) override {
    if (task_ == Task::Quickening) throw NeedsChore{};
    if (chore.kind == Chore::Kind::Initialise && !is_library(*chore.type) &&
        chore.type->declared_method(classfile::kInitializerName, "()V") != nullptr) {
      give_up_chore();
    }
  }

  [[noreturn]] void give_up_chore() {
    memory_.lessons.ban_current_chore();
    restore_process(true);
  }

  void did(const Chore& chore) override {
    if (chore.type == nullptr || can_name(*chore.type)) memory_.lessons.note(chore);
  }

  void quickened(Method& method, uint32_t bci) override { memory_.lessons.note(method, bci); }

  void compiled(Method& method) override { memory_.lessons.note_compiled(method); }

  void restart_strategy() {
    std::fill_n(memory_.strategy.begin(), gc::kPageSize, std::byte{0});
    memory_.is_exhausted = false;
  }

  const StrategyInfo& choose_strategy() const {
    static constexpr const StrategyInfo* kMix[] = {
        &kPartialOrderSampling, &kPct, &kDelay, &kRandomWalk, &kPct, &kDelay, &kExhaustive};
    if (!settings_.strategy.is_mixed()) return *settings_.strategy.info;
    // Its first schedule has no preemption, so it is the likeliest to end and show how long a run is.
    if (is_first_ && memory_.runs == 0) return kExhaustive;
    const StrategyInfo* next = kMix[memory_.runs % std::size(kMix)];
    return next->is_systematic && (!is_first_ || memory_.is_exhausted) ? kPartialOrderSampling : *next;
  }

  Course next_schedule() {
    const uint64_t index = board_.claimed++;
    if (index >= settings_.schedules || board_.is_closed) leave(Kind::Done);
    if (index == 0) board_.began_ns = threading::now_ns();
    info_ = &choose_strategy();
    threading::Random random(threading::Random(settings_.seed).next() + index);
    schedule_.seed = info_->is_systematic ? settings_.seed : random.next() >> 32;
    schedule_.step_limit = settings_.step_limit != 0 ? settings_.step_limit
                           : board_.longest_run == 0
                               ? kFirstStepLimit
                               : std::max(kLeastStepLimit, kStepLimitPerLongest * board_.longest_run);
    const StrategyContext context{random.next(), memory_.synchronising_steps, memory_.contended_steps,
                                  memory_.shortest_run, memory_.strategy};
    strategy_ = settings_.strategy.is_mixed() ? info_->create(context) : settings_.strategy.create(context);
    // A systematic search is complete only if it sees every race. In the mix, it makes no such claim.
    if (settings_.reports_races || (info_->is_systematic && !settings_.strategy.is_mixed()) ||
        memory_.runs_since_new_sites < kWatchedRuns || random.below(kWatchedRuns / 2) == 0) {
      const auto report = [this](uint32_t key, const std::function<std::string()>& describe) {
        if (memory_.reported_races.add(key)) send_message(socket_, Kind::Race, fmt::format("{}\n{}", key, describe()));
      };
      detector_.emplace(memory_.racing_sites, settings_.reports_races ? RaceDetector::Report(report) : nullptr);
    }
    return record(*strategy_);
  }

  Course next_trial() {
    const std::optional<Message> message = receive_message(socket_);
    if (!message) leave(Kind::Done);
    trial_ = parse_schedule(message->text, "a trial");
    schedule_.seed = trial_.seed;
    schedule_.step_limit = trial_.step_limit;
    return record(script_.emplace(trial_));
  }

  Course record(Strategy& strategy) {
    schedule_.reseeds = true;
    reseed_library(schedule_.seed);
    recording_.emplace(strategy, schedule_, std::max(kLeastUnfairSteps, kUnfairStepsPerLongest * board_.longest_run));
    recording_->misled = [this](std::string_view how) {
      leave(Kind::Error, fmt::format("the strategy {} {}", printable(info_->name), how));
    };
    return {schedule_.seed, &*recording_, schedule_.step_limit, detector_ ? &*detector_ : nullptr,
            &memory_.racing_sites};
  }

  void conclude(std::string failure, const std::function<std::string()>& /*describe*/) override {
    if (!recording_) give_up_chore();
    const Dispatcher& dispatcher = tracker().dispatcher();
    recording_->close(dispatcher.current(), dispatcher.check());
    memory_.most_threads = std::max(memory_.most_threads, dispatcher.threads());
    const bool has_ended = failure != kNoProgress;
    // A timeout that fired early proves nothing.
    if (!has_ended || !dispatcher.was_hurried()) {
      schedule_.failure = std::move(failure);
    } else if (!failure.empty()) {
      ++board_.excused;
    }
    if (script_) {
      // Past the script, a run that never ends goes on as a replay would.
      if (!has_ended && script_->is_over())
        schedule_.turns.resize(std::min(schedule_.turns.size(), script_->turns_taken()));
      send_message(socket_, Kind::Trial, to_text(schedule_));
    } else {
      if (has_ended && dispatcher.steps() >= board_.longest_run) board_.longest_run = dispatcher.steps() + 1;
      board_.steps += dispatcher.steps();
      ++board_.schedules;
      memory_.answers_trials = !schedule_.failure.empty();
      memory_.answers_trials ? send_message(socket_, Kind::Bug, to_text(schedule_)) : take_stock();
    }
    memory_.has_collected = vm.heap->statistics().collections != collections_;
    restore_process(memory_.has_collected);
  }

  void take_stock() {
    const uint64_t steps = tracker().dispatcher().steps();
    memory_.shortest_run = ++memory_.runs == 1 ? steps : std::min(memory_.shortest_run, steps);
    if (!info_->is_systematic) {
      const bool is_contended = strategy_->least_interest == Interest::Contended;
      uint64_t& estimate = is_contended ? memory_.contended_steps : memory_.synchronising_steps;
      // Most runs should end within the estimate, so it rises faster than it falls.
      const uint64_t seen = recording_->step_choices() + 1;
      estimate = seen > estimate ? (seen + estimate + 1) / 2 : estimate - (estimate - seen) / 16;
      if (memory_.contended_steps == 0) memory_.contended_steps = 1;
    }
    const bool is_exhausted = strategy_->finish(recording_->was_cut());
    ++memory_.runs_since_new_sites;
    if (detector_ && detector_->found_new_sites()) {
      memory_.runs_since_new_sites = 0;
      return restart_strategy();
    }
    if (!is_exhausted) return;
    memory_.is_exhausted = true;
    if (settings_.strategy.is_mixed()) return;
    leave(Kind::Complete,
          info_ == &kExhaustive ? describe(coverage_of(memory_.strategy)) : "all of the strategy's schedules");
  }

  [[noreturn]] void leave(Kind kind, std::string_view text = {}) const {
    send_message(socket_, kind, text);
    _exit(0);
  }

  const SearchSettings settings_;
  Board& board_;
  const int socket_;
  const bool is_first_;
  Memory& memory_ = make_lasting<Memory>();

  Task task_ = Task::None;
  uint64_t collections_ = 0;
  bool is_nursery_empty_ = false;
  uint32_t reserved_stacks_ = 0;
  Schedule schedule_;
  Schedule trial_;
  const StrategyInfo* info_ = nullptr;
  std::unique_ptr<Strategy> strategy_;
  std::optional<LooseScript> script_;
  std::optional<Recording> recording_;
  std::optional<RaceDetector> detector_;
};

}  // namespace

void silence_program() {
  const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(null, stream);
  close(null);
}

Director& direct_search(const SearchSettings& settings, Board& board, int socket, bool is_first) {
  // One write would make a whole huge page hot.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  return *new Searcher(settings, board, socket, is_first);
}

}  // namespace heddle::runtime
