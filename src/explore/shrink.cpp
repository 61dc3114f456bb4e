#include "src/explore/shrink.hpp"

#include <algorithm>
#include <tuple>

namespace heddle::cli {
namespace {

using runtime::Schedule;
using runtime::Turn;

auto cost_of(const Schedule& schedule) {
  const size_t preemptions = std::ranges::count(schedule.turns, true, &Turn::is_preempted);
  return std::tuple(preemptions + schedule.spurious_wakes.size(), schedule.turns.size(), schedule.wakes.size());
}

template <typename T>
void erase_range(std::vector<T>& items, size_t begin, size_t end) {
  items.erase(items.begin() + static_cast<ptrdiff_t>(begin), items.begin() + static_cast<ptrdiff_t>(end));
}

/// Each edit changes the turns from `begin` up to `end`, and returns false if it does not apply there.
using Edit = bool (*)(Schedule& schedule, size_t begin, size_t end);

/// Their threads make the steps up in their next turns. The first turn is the main thread's, whatever it is told.
bool drop(Schedule& schedule, size_t begin, size_t end) {
  erase_range(schedule.turns, std::max<size_t>(begin, 1), end);
  return end > 1;
}

/// Their threads go on until they stop by themselves.
bool let_run(Schedule& schedule, size_t begin, size_t end) {
  bool has_changed = false;
  for (size_t i = begin; i < end; ++i) has_changed |= std::exchange(schedule.turns[i].is_preempted, false);
  return has_changed;
}

/// Each thread's later turns among them join its first. For one turn, that is the thread's next, wherever it is.
bool merge(Schedule& schedule, size_t begin, size_t end) {
  std::vector<Turn>& turns = schedule.turns;
  const bool is_single = end - begin == 1;
  const size_t size = turns.size();
  for (size_t first = begin; first < end; ++first) {
    for (size_t later = first + 1; later < (is_single ? turns.size() : end) && turns[first].is_preempted;) {
      if (turns[later].thread != turns[first].thread) {
        ++later;
        continue;
      }
      turns[first] = turns[later];
      erase_range(turns, later, later + 1);
      if (is_single) return true;
      --end;
    }
  }
  return turns.size() != size;
}

/// The thread of the one turn is left for last, by which time the bug may have happened without it.
bool postpone(Schedule& schedule, size_t begin, size_t end) {
  const uint32_t thread = schedule.turns[begin].thread;
  if (end - begin != 1 || begin == 0) return false;
  std::stable_partition(schedule.turns.begin() + static_cast<ptrdiff_t>(begin), schedule.turns.end(),
                        [&](const Turn& turn) { return turn.thread != thread; });
  return true;
}

class Shrinker {
 public:
  Shrinker(Schedule failing, const Trial& trial) : best_(std::move(failing)), trial_(trial) {}

  Schedule run() {
    // The searcher prepares more of the VM after each run, which makes the trials quick.
    // What the other searchers left behind them may have changed its steps, too.
    if (std::optional<Schedule> again = trial_(best_); again && again->failure == best_.failure)
      best_ = std::move(*again);
    for (auto before = cost_of(best_); can_try_; before = cost_of(best_)) {
      truncate();
      for (size_t size = std::max<size_t>(best_.turns.size() / 2, 1); size != 0; size /= 2) {
        for (const Edit edit : {merge, drop, let_run, postpone}) sweep(edit, size);
      }
      drop_each(&Schedule::spurious_wakes);
      drop_each(&Schedule::wakes);
      if (cost_of(best_) == before) break;
    }
    return std::move(best_);
  }

 private:
  bool attempt(const Schedule& candidate) {
    std::optional<Schedule> result = can_try_ ? trial_(candidate) : std::nullopt;
    can_try_ = result.has_value();
    if (!result || result->failure != best_.failure || cost_of(*result) >= cost_of(best_)) return false;
    best_ = std::move(*result);
    return true;
  }

  /// Much of a long schedule comes after the damage is done.
  void truncate() {
    for (size_t length = 1; length < best_.turns.size(); length *= 2) {
      Schedule candidate = best_;
      candidate.turns.resize(length);
      candidate.turns.back().is_preempted = false;
      attempt(candidate);
    }
  }

  void sweep(Edit edit, size_t size) {
    for (size_t begin = 0; begin < best_.turns.size() && can_try_;) {
      Schedule candidate = best_;
      if (!edit(candidate, begin, std::min(begin + size, candidate.turns.size())) || !attempt(candidate)) begin += size;
    }
  }

  template <typename T>
  void drop_each(std::vector<T> Schedule::*list) {
    for (size_t i = 0; i < (best_.*list).size() && can_try_;) {
      Schedule candidate = best_;
      erase_range(candidate.*list, i, i + 1);
      if (!attempt(candidate)) ++i;
    }
  }

  Schedule best_;
  const Trial& trial_;
  bool can_try_ = true;
};

}  // namespace

Schedule shrink(Schedule failing, const Trial& trial) { return Shrinker(std::move(failing), trial).run(); }

}  // namespace heddle::cli
