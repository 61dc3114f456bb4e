#include "runtime/explore/races.hpp"

#include <algorithm>

#include "runtime/classes/names.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/explore/schedule.hpp"
#include "runtime/explore/wording.hpp"

namespace heddle::runtime {
namespace {

using Action = WatchedSite::Action;

/// Past these, the rest of a run, and further stacks, are left out.
constexpr size_t kMostLocations = size_t{1} << 20;
constexpr size_t kMostWitnesses = size_t{1} << 17;
constexpr size_t kStackDepth = 12;

void join(std::vector<uint32_t>& clock, const std::vector<uint32_t>& other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  for (size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

/// Much of the library races on purpose. Its collections, builders and formats do so only when they are misused.
bool is_worth_reporting(const Class& type) {
  const std::string_view name = type.name;
  return !is_library(type) || name.ends_with("StringBuilder") || name.starts_with("java/text/") ||
         (name.starts_with("java/util/") && !name.starts_with("java/util/concurrent/") &&
          !name.starts_with("java/util/stream/") && !name.starts_with("java/util/Locale"));
}

}  // namespace

bool RaceDetector::is_watching() const { return is_concurrent_ && histories_.size() < kMostLocations; }

RaceDetector::Clock& RaceDetector::clock_of(const Runner& runner) {
  if (clocks_.size() <= runner.id) clocks_.resize(runner.id + 1);
  Clock& clock = clocks_[runner.id];
  if (clock.size() <= runner.id) clock.resize(runner.id + 1);
  clock[runner.id] = std::max(clock[runner.id], 1U);
  return clock;
}

void RaceDetector::woke(const Runner& waker, const Runner& woken) {
  is_concurrent_ = true;
  clock_of(waker);
  Clock& clock = clock_of(woken);
  join(clock, clocks_[waker.id]);
  ++clocks_[waker.id][waker.id];
}

void RaceDetector::acquired(const Runner& runner, uint64_t location) {
  if (!is_watching()) return;
  History& history = histories_[location];
  Clock& clock = clock_of(runner);
  // Taking the monitor back after a wait is no step, yet it races with others that enter.
  if (history.write.thread != runner.id) record(history, clock, {runner.id, clock[runner.id]}, true, nullptr);
  join(clock, history.released);
}

void RaceDetector::released(const Runner& runner, uint64_t location) {
  if (!is_watching()) return;
  Clock& clock = clock_of(runner);
  join(histories_[location].released, clock);
  ++clock[runner.id];
}

void RaceDetector::stepped(const Runner& runner, const Step& step) {
  const WatchedSite& site = step.site;
  if (runner.location == 0 || !is_watching()) return;
  // What an initialiser writes is published with its class, which later users do not tell of.
  if (!site.synchronises && runner.initialisers != 0) return;
  History& history = histories_[runner.location];
  Clock& clock = clock_of(runner);
  const bool writes = site.action != Action::Read;
  record(history, clock, {runner.id, clock[runner.id], site.key, witness(runner, step)}, writes, &step);
  if (!site.synchronises || site.action == Action::Lock) return;
  // A plain store to a volatile field acquires nothing, but an exchange does.
  if (site.action != Action::Write || site.field == nullptr) join(clock, history.released);
  if (!writes) return;
  join(history.released, clock);
  ++clock[runner.id];
}

/// A copy is no place to switch, so the step before it stands for it.
void RaceDetector::copied(const Runner& runner, uint64_t location, bool writes) {
  if (!is_watching() || runner.initialisers != 0) return;
  Clock& clock = clock_of(runner);
  record(histories_[location], clock, {runner.id, clock[runner.id], runner.site}, writes, nullptr);
}

void RaceDetector::record(History& history, const Clock& clock, const Access& access, bool writes, const Step* step) {
  const auto is_ordered = [&](const Access& earlier) {
    return earlier.time <= (earlier.thread < clock.size() ? clock[earlier.thread] : 0);
  };
  const auto compare = [&](const Access& earlier) {
    if (is_ordered(earlier)) return;
    found_new_sites_ |= sites_.add(earlier.key);
    found_new_sites_ |= sites_.add(access.key);
    if (earlier.witness == 0 || access.witness == 0) return;
    report_(earlier.key + access.key, [&] { return describe(*step, earlier, access); });
  };
  compare(history.write);
  if (writes) {
    std::ranges::for_each(history.reads, compare);
    history.reads.clear();
    history.write = access;
    return;
  }
  // A thread's reads at other sites stay, since a write may belong between them.
  std::erase_if(history.reads, [&](const Access& read) { return read.key == access.key && is_ordered(read); });
  history.reads.push_back(access);
}

uint32_t RaceDetector::witness(const Runner& runner, const Step& step) {
  if (!report_ || step.site.synchronises || !sites_.contains(step.site.key) || witnesses_.size() == kMostWitnesses ||
      !is_worth_reporting(*runner.thread->frames().method().holder)) {
    return 0;
  }
  std::vector<Location> stack = capture_stack(*runner.thread, kStackDepth);
  // A collection that a concurrent class guards in its own way is that class's affair.
  const auto caller = std::ranges::find_if_not(stack, [](const Location& at) {
    return is_library(*at.method().holder) && is_worth_reporting(*at.method().holder);
  });
  if (caller != stack.end() && is_library(*caller->method().holder)) return 0;
  witnesses_.push_back({runner.thread->name(), std::move(stack), step.site.action != Action::Read});
  return static_cast<uint32_t>(witnesses_.size());
}

std::string RaceDetector::describe(const Step& step, const Access& earlier, const Access& later) const {
  const Field* field = step.site.field;
  std::string text = fmt::format(
      "Data race on {}\n", printable(field != nullptr ? fmt::format("{}.{}", external_name(*field->holder), field->name)
                                                      : "an element of " + short_name(class_of(step.object))));
  for (const Access* access : {&earlier, &later}) {
    const Witness& seen = witnesses_[access->witness - 1];
    text += fmt::format("  {} by \"{}\"\n", seen.writes ? "written" : "read", printable(seen.thread));
    for (const Location& at : seen.stack) text += fmt::format("\tat {}\n", printable(runtime::describe(at)));
  }
  return text;
}

}  // namespace heddle::runtime
