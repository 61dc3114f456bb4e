#include "runtime/explore/narrator.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "runtime/explore/schedule.hpp"
#include "runtime/explore/wording.hpp"
#include "runtime/seeded/tracker.hpp"

namespace heddle::runtime {
namespace {

using threading::WaitReason;

/// Only so many steps at the end of a schedule are told, and as many past it.
constexpr uint64_t kStepsTold = 50'000;
/// A longer turn loses its middle, and a longer story its start.
constexpr size_t kTurnHead = 3;
constexpr size_t kTurnTail = 9;
constexpr size_t kMostLines = 120;
constexpr size_t kTableWidth = 120;
constexpr size_t kWidestColumn = 36;
constexpr size_t kNarrowestColumn = 6;

std::string why_blocked(const Thread& thread) {
  switch (thread.wait().reason) {
    case WaitReason::Monitor: return "is blocked on a monitor";
    case WaitReason::ClassInit: return "waits for a class to be initialised";
    case WaitReason::Sleep: return "sleeps";
    case WaitReason::Service: return "ends";
    default: return "waits";
  }
}

std::string read_line(const std::string& path, int32_t number) {
  for (const char* root : {"", "src/", "src/main/java/", "src/test/java/"}) {
    std::ifstream file(root + path);
    std::string line;
    for (int32_t read = 1; std::getline(file, line); ++read) {
      if (read != number) continue;
      line.erase(line.find_last_not_of(" \t\r") + 1);
      return line.erase(0, line.find_first_not_of(" \t"));
    }
  }
  return {};
}

}  // namespace

Narrator::Narrator(uint64_t steps) : first_step_(steps - std::min(steps, kStepsTold)) {}

bool Narrator::is_telling() const { return tracker().dispatcher().steps() - first_step_ < 2 * kStepsTold; }

const Method* Narrator::locate(const Runner& runner, Event& event) {
  if (runner.thread->object && !names_.contains(runner.id)) names_[runner.id] = runner.thread->name();
  const Method* entered = nullptr;
  for (const Activation& frame : runner.thread->frames()) {
    const Method& method = frame.method();
    if (method.is_hidden || method.holder->is_hidden) continue;
    if (is_library(*method.holder)) {
      // With none of the program's frames below, it is the frame above the thread's body that says most.
      if (entered == nullptr || !method.name.starts_with("run")) entered = &method;
      continue;
    }
    const Location location = location_of(frame);
    event.place = source_line(location);
    if (!sources_.contains(event.place)) sources_[event.place] = {source_path(*method.holder), location.line()};
    break;
  }
  return entered;
}

void Narrator::stepped(const Runner& runner, const Step& step) {
  if (!is_telling() || step.site.is_back_edge()) return;
  Event event{.thread = runner.id, .location = runner.location, .place = {}, .action = {}};
  const Method* entered = locate(runner, event);
  if (runner.location != 0) {
    Use& use = uses_.try_emplace(runner.location, Use{runner.id}).first->second;
    use.is_shared |= use.thread != runner.id;
    use.is_written |= runner.writes;
  }
  event.is_folded = step.site.in_library;
  // A thread's own start and end are no part of the story.
  if (event.is_folded && (entered == nullptr || event.place.empty())) return;
  event.action = event.is_folded ? "calls " + short_name(*entered) : describe_step(step);
  if (event.is_folded && step.type != BasicType::Void &&
      entered->holder->name.starts_with("java/util/concurrent/atomic/")) {
    event.values = describe_values(step);
  }
  events_.push_back(std::move(event));
}

void Narrator::woke(const Runner& /*waker*/, const Runner& woken) {
  if (woken.thread->object && !names_.contains(woken.id)) names_[woken.id] = woken.thread->name();
}

void Narrator::turn_ended(const Runner& runner, Occasion why) {
  if (!is_telling()) return;
  Event event{.thread = runner.id, .place = {}, .action = "ends", .ends_turn = true};
  if (runner.thread != nullptr) {
    const Method* entered = locate(runner, event);
    event.action = why == Occasion::Stop    ? why_blocked(*runner.thread)
                   : why == Occasion::Spin  ? "spins"
                   : why == Occasion::Yield ? "yields"
                                            : "is PREEMPTED";
    if (entered != nullptr) event.action += " in " + short_name(*entered);
    const std::vector<Location> top = capture_stack(*runner.thread, 1);
    if (entered != nullptr && why < Occasion::Yield && !top.empty() && !top.front().method().is_native()) {
      event.action += fmt::format(" ({})", source_line(top.front()));
    }
  }
  events_.push_back(std::move(event));
}

std::vector<Narrator::Event> Narrator::select_events() const {
  std::vector<Event> told;
  size_t turn_start = 0;
  const auto close_turn = [&] {
    const size_t length = told.size() - turn_start;
    if (length > kTurnHead + kTurnTail + 1) {
      const auto gap = told.begin() + static_cast<ptrdiff_t>(turn_start + kTurnHead);
      *gap = {.thread = gap->thread, .place = {}, .action = fmt::format("... {} more", length - kTurnHead - kTurnTail)};
      told.erase(gap + 1, told.end() - kTurnTail);
    }
    turn_start = told.size();
  };
  for (const Event& event : events_) {
    if (event.location != 0) {
      const Use& use = uses_.at(event.location);
      // A lock is told even if no other thread came to take it.
      if (!(use.is_shared && use.is_written) && !event.action.starts_with("locks ")) continue;
    }
    if (event.is_folded && told.size() > turn_start && told.back().action == event.action &&
        told.back().place == event.place) {
      if (!event.values.empty()) told.back().values = event.values;
      continue;
    }
    told.push_back(event);
    if (event.ends_turn) close_turn();
  }
  close_turn();
  return told;
}

std::string Narrator::quote_sources(const std::vector<Event>& events) const {
  std::set<std::tuple<std::string, int32_t, std::string>> lines;
  for (const Event& event : events) {
    const auto source = sources_.find(event.place);
    if (source != sources_.end() && !source->second.path.empty()) {
      lines.emplace(source->second.path, source->second.line, event.place);
    }
  }
  std::string text;
  for (const auto& [path, number, place] : lines) {
    const std::string line = read_line(path, number);
    if (!line.empty()) text += fmt::format("{}  {}\n", printable(place), printable(line));
  }
  return text.empty() ? text : '\n' + text;
}

std::string Narrator::story() const {
  std::vector<Event> events = select_events();
  const bool is_cut = first_step_ != 0 || events.size() > kMostLines;
  events.erase(events.begin(), events.end() - static_cast<ptrdiff_t>(std::min(events.size(), kMostLines)));
  if (events.empty()) return {};

  std::map<uint32_t, size_t> columns;
  for (const Event& event : events) columns[event.thread] = 0;
  const size_t width = std::clamp(kTableWidth / (columns.size() + 1), kNarrowestColumn, kWidestColumn);
  std::string text;
  size_t next_column = 0;
  size_t line_start = 0;
  for (auto& [thread, column] : columns) {
    column = std::exchange(next_column, next_column + width);
    // A name that runs into the next column pushes that one's down a line.
    if (column != 0 && text.size() - line_start >= column) line_start = (text += '\n').size();
    text.resize(line_start + column, ' ');
    text += names_.contains(thread) ? printable(names_.at(thread)) : fmt::format("thread {}", thread);
  }
  text += '\n' + std::string(next_column, '-') + (is_cut ? "\n(earlier steps are left out)\n" : "\n");
  for (const Event& event : events) {
    text += std::string(columns[event.thread], ' ');
    text += printable(fmt::format("{}{}{}{}{}", event.place, event.place.empty() ? "" : " ", event.action,
                                  event.values.empty() ? "" : ": ", event.values));
    text += '\n';
  }
  return text + quote_sources(events);
}

}  // namespace heddle::runtime
