#include "runtime/stepper/stepper.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "runtime/explore/channel.hpp"
#include "runtime/explore/replay.hpp"
#include "runtime/explore/warm_ups.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/seeded/tracker.hpp"
#include "runtime/stepper/commands.hpp"

namespace heddle::runtime {
namespace {

using Seek = Journal::Seek;

constinit std::atomic<bool> is_interrupted = false;

int copy_of(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

Schedule without_choices(Schedule schedule) {
  schedule.failure.clear();
  schedule.turns.clear();
  schedule.wakes.clear();
  schedule.spurious_wakes.clear();
  return schedule;
}

}  // namespace

Director& direct_by_hand(Schedule schedule, const std::string& journal, int socket, InstructionPrinter* printer) {
  Journal first;
  first.script = std::move(schedule);
  auto* stepper = new Stepper(journal.empty() ? std::move(first) : parse_journal(journal), socket, printer);
  tracer = stepper;
  return *stepper;
}

Stepper::Stepper(Journal journal, int socket, InstructionPrinter* printer)
    : Referee(journal.script.junit, journal.script.failure == kPartialDeadlock),
      journal_(std::move(journal)),
      record_(without_choices(journal_.script)),
      steering_(
          journal_.script,
          [this](const std::string& how) {
            dprintf(errors_, "heddle: the run diverged from its schedule %s\n", how.c_str());
            leave(kTrouble);
          },
          [this](const Choice& choice, const Actor& next) { switching(choice, next); }),
      recording_(steering_, record_, UINT64_MAX),
      notes_(printer),
      socket_(socket),
      output_(copy_of(STDOUT_FILENO)),
      errors_(copy_of(STDERR_FILENO)) {
  for (const StopPoint& point : journal_.points) points_.add(point);
  if (journal_.seek == Seek::None) return;
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

bool Stepper::started(Class& first) {
  program_loader_ = first.loader;
  steering_.stepped = focus_ = tracker().dispatcher().current().id;
  // In place of the library's handler, which would end the program.
  std::signal(SIGINT, [](int) { is_interrupted = true; });
  return Referee::started(first);
}

Course Stepper::begin(Thread& thread) {
  is_preparing_ = true;
  for (const Preparation& preparation : record_.preparations) prepare(thread, preparation);
  is_preparing_ = false;
  has_begun_ = true;
  const uint64_t digest = digest_of_classes();
  if (std::exchange(record_.classes_digest, digest).value_or(digest) != digest) {
    say("The program's classes have changed since the schedule was recorded.\n");
  }
  if (record_.reseeds) reseed_library(record_.seed);
  return {record_.seed, &recording_, record_.step_limit};
}

void Stepper::halting(int status) {
  if (!is_leaving_) Referee::halting(status);
}

void Stepper::conclude(std::string failure, const std::function<std::string()>& describe) {
  if (journal_.seek != Seek::None) finish_search();
  const Dispatcher& dispatcher = tracker().dispatcher();
  recording_.close(dispatcher.current(), dispatcher.check());
  is_over_ = true;
  is_before_instruction_ = false;
  record_.failure = std::move(failure);
  say(record_.failure.empty() ? "The program has ended.\n"
                              : fmt::format("The program has failed: {}\n{}", printable(record_.failure), describe()));
  focus_on(dispatcher.current().id);
  // No command goes forwards from here.
  converse();
}

bool Stepper::is_watching(Thread& thread) const {
  return has_started() && !is_preparing_ && !is_over_ && !is_leaving_ && !Dispatcher::runner_of(thread).is_quiet;
}

bool Stepper::is_shown(const Method& method) const {
  return method.is_interpreted() && !method.is_hidden &&
         (journal_.shows_library || is_in_library_ || !is_library(*method.holder));
}

void Stepper::executing(Thread& thread) {
  if (!is_watching(thread)) return;
  if (++position_ == journal_.script_end) steering_.leave_script();
  is_before_instruction_ = true;
  if (journal_.seek != Seek::None) return seek(thread);
  Frame& frame = *thread.frame;
  std::string reason = points_.hit(frame, notes_);
  if (is_interrupted.load(std::memory_order_relaxed) && !frame.method().is_hidden) reason = "Interrupted.";
  if (!reason.empty() || (goal_ && Dispatcher::runner_of(thread).id == focus_ && reaches_goal(frame)))
    stop(thread, reason);
}

bool Stepper::reaches_goal(Frame& frame) {
  Goal& goal = *goal_;
  goal.has_returned |= depth_of(frame) < goal.depth;
  if (!is_shown(frame.method())) return false;
  if (!goal.has_returned) {
    if (goal.unit == Goal::Unit::Frame || (!goal.enters_calls && depth_of(frame) > goal.depth)) return false;
    if (goal.unit == Goal::Unit::Line && !notes_.starts_line(frame.method(), frame.bci())) return false;
  }
  goal.depth = depth_of(frame);
  goal.has_returned = false;
  return --goal.count == 0;
}

void Stepper::throwing(Thread& thread, Object* exception) {
  if (!is_watching(thread) || std::exchange(last_throw_, position_) == position_) return;
  const std::string reason = points_.hit(exception);
  if (reason.empty()) return;
  is_before_instruction_ = false;
  if (journal_.seek == Seek::None) stop(thread, reason);
  if (journal_.seek == Seek::StopPoint) note_found(reason + ", which this is about to throw");
}

/// A step ends if its thread gives way, so that the user sees every switch and can choose otherwise.
void Stepper::switching(const Choice& choice, const Actor& next) {
  if (journal_.seek != Seek::None || !goal_ || next.id == focus_ || static_cast<const Runner&>(next).is_service) return;
  const auto& leaving = static_cast<const Runner&>(choice.current);
  const Runner* stepped = leaving.id == focus_ ? &leaving : focus();
  if (stepped != nullptr)
    say(fmt::format("{} {}.\n", label_of(*stepped), stepped->is_ready ? "gives way" : describe_state(*stepped)));
  is_before_instruction_ = false;
  is_in_library_ = false;
  focus_on(next.id);
  show_focus();
  converse();
}

void Stepper::seek(Thread& thread) {
  Frame& frame = *thread.frame;
  if (journal_.seek == Seek::Position) {
    if (position_ != journal_.position) return;
    journal_.seek = Seek::None;
    dup2(output_, STDOUT_FILENO);
    dup2(errors_, STDERR_FILENO);
    return stop(thread, std::exchange(journal_.remark, {}));
  }
  const bool is_visible = is_shown(frame.method());
  if (is_visible && first_shown_ == 0) first_shown_ = position_;
  if (position_ > journal_.position && first_shown_ != 0) finish_search();
  if (journal_.seek == Seek::StopPoint) {
    if (std::string reason = points_.hit(frame, notes_); !reason.empty()) note_found(std::move(reason));
  } else if (is_visible && (journal_.seek == Seek::Instructions || notes_.starts_line(frame.method(), frame.bci()))) {
    note_found({});
  }
}

void Stepper::note_found(std::string remark) {
  found_.emplace_back(position_, std::move(remark));
  if (found_.size() > journal_.count) found_.pop_front();
}

void Stepper::finish_search() {
  if (journal_.seek == Seek::Position || first_shown_ == 0) {
    dprintf(errors_, "heddle: the run did not repeat itself, so something that it reads from outside has changed\n");
    leave(kTrouble);
  }
  if (found_.size() < journal_.count) found_.emplace_front(first_shown_, "This is the start.");
  std::tie(journal_.position, journal_.remark) = found_.front();
  journal_.seek = Seek::Position;
  restart();
}

void Stepper::go_back(Seek seek, uint32_t count) {
  if (!steering_.follows_script()) {
    journal_.script = record_;
    // The present turn has no end yet.
    if (!is_over_) journal_.script.turns.push_back({tracker().dispatcher().current().id, UINT64_MAX});
    journal_.script_end = position_;
  }
  journal_.seek = seek;
  journal_.count = count;
  journal_.position = position_ - (is_before_instruction_ ? 1 : 0);
  restart();
}

void Stepper::restart() {
  journal_.points = points_.all();
  send_message(socket_, Message::Kind::Restart, to_text(journal_));
  _exit(kPassed);
}

void Stepper::stop(Thread& thread, const std::string& reason) {
  if (!reason.empty()) say(reason + '\n');
  is_in_library_ = is_before_instruction_ && is_library(*thread.frame->method().holder);
  focus_on(Dispatcher::runner_of(thread).id);
  show_focus();
  converse();
}

const Runner* Stepper::focus() const {
  const std::vector<const Runner*> runners = live_runners();
  const auto found = std::ranges::find(runners, focus_, &Runner::id);
  return found != runners.end() ? *found : nullptr;
}

void Stepper::focus_on(uint32_t id) {
  focus_ = id;
  const Runner* runner = focus();
  const std::vector<ShownFrame> frames = runner != nullptr ? frames_of(*runner->thread) : std::vector<ShownFrame>();
  const auto shown = std::ranges::find_if(frames, [&](const ShownFrame& one) { return is_shown(one.frame->method()); });
  selected_frame_ = shown != frames.end() ? shown - frames.begin() : 0;
}

void Stepper::show_focus() {
  const Runner* runner = focus();
  if (runner == nullptr) return;
  const std::vector<ShownFrame> frames = frames_of(*runner->thread);
  const std::string_view nowhere = runner->steps == 0 ? "is about to start" : "is in no method";
  say(fmt::format("{} {}\n", label_of(*runner),
                  frames.empty() ? std::string(nowhere) : describe_frame(*frames[selected_frame_].frame, notes_)));
}

void Stepper::converse() {
  for (bool goes_on = false; !goes_on;) {
    send_message(socket_, Message::Kind::Command);
    const std::optional<Message> answer = receive_message(socket_);
    goes_on = Commands(*this).obey(answer ? answer->text : "quit");
  }
  is_interrupted = false;
}

Schedule Stepper::schedule_so_far() const {
  Schedule schedule = record_;
  const Runner& current = tracker().dispatcher().current();
  if (!is_over_ && has_begun_) schedule.turns.push_back({current.id, current.steps, std::nullopt, current.is_ready});
  return schedule;
}

void Stepper::leave(int status) {
  is_leaving_ = true;
  halt(status);
}

void Stepper::say(std::string_view text) const { dprintf(output_, "%.*s", static_cast<int>(text.size()), text.data()); }

}  // namespace heddle::runtime
