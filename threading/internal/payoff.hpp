#pragma once

#include <atomic>
#include <cstdint>

#include "threading/clock.hpp"

namespace heddle::threading {

/// One worker's account of whether it helps. A fiber that changes cores drags its stack and data along, so fibers that
/// do little between such moves are faster on one core. A worker that finds so steals less often, or even gives up the
/// fibers that it has.
///
/// Where runs are brief their number stands for progress, so the worker compares how many all workers make while it is
/// busy with how many they made while it was idle. Only that worker may call, unless a method says otherwise.
class Payoff {
 public:
  static constexpr int64_t kLeastPatienceNs = kMicrosecond;

  /// The clock, and the runs so far of this worker and of all the others. Counts wrap.
  struct Reading {
    int64_t now_ns = 0;
    uint32_t own_runs = 0;
    uint32_t other_runs = 0;
  };

  /// A fiber that last ran on the worker `from` now runs here.
  void note_move(unsigned from) {
    ++moves_;
    partner_ = from;
  }

  /// The worker that it last had a fiber from.
  [[nodiscard]] unsigned partner() const { return partner_; }

  /// A fiber gave up its turn in order to spin. Such runs are no progress, so they count against the worker as moves
  /// do.
  void note_spin() { ++moves_; }

  [[nodiscard]] bool has_many_moves() const { return moves_ >= kMovesPerReview; }

  [[nodiscard]] bool is_review_due(uint32_t own_runs) const {
    return has_many_moves() || own_runs - since_.own_runs >= kRunsPerReview;
  }

  /// Returns whether the time since the last review or steal has paid.
  bool review(const Reading& reading);

  void went_idle(const Reading& reading);

  /// A thief that keeps what it stole often leaves its victim idle, which then must not start afresh.
  [[nodiscard]] int64_t patience_ns() const { return patience_ns_; }
  void take_over_patience(int64_t patience_ns, int64_t now_ns);

  /// For the worker that has this one's fibers now, and has just found that their coming did not pay. It cannot give
  /// them back, so this one is kept from taking them in turn.
  void warn_off(const Payoff& holder);

  /// Whether it is time for another attempt, which this counts as made.
  bool may_steal(int64_t now_ns);

  /// Ends the idleness.
  void found_work(const Reading& reading, bool is_stolen);

 private:
  /// More than one steal brings, so that fibers which then keep to themselves can stay.
  static constexpr int64_t kMovesPerReview = 128;
  static constexpr uint32_t kRunsPerReview = 2048;

  enum class Gain : uint8_t { Unknown, None, Some };

  [[nodiscard]] bool knows_rate(const Reading& reading) const;
  [[nodiscard]] double runs_expected(const Reading& from, const Reading& to) const;
  [[nodiscard]] bool has_lasted(const Reading& reading) const;
  /// Starts a new sample, unless this one is too small to tell.
  Gain compare_runs(const Reading& reading);
  void set_patience(int64_t patience_ns);

  /// Moves are counted from `since_`.
  int64_t moves_ = 0;
  unsigned partner_ = 0;
  /// The start of the present period, busy or idle.
  Reading since_;
  bool is_stolen_ = false;
  /// Runs are compared from here on, over as many short periods as it takes.
  Reading sample_;
  int64_t sample_moves_ = 0;
  /// The length of the period before, if that did not pay.
  int64_t wasted_ns_ = 0;
  /// The others' runs in a nanosecond of the last long idleness, and when that ended.
  double rate_without_ = 0;
  int64_t rate_measured_ns_ = 0;
  /// The time between attempts to steal. It grows while stolen work does not pay.
  int64_t patience_ns_ = kLeastPatienceNs;
  int64_t next_steal_ns_ = 0;
  /// Until then its patience is the greatest.
  std::atomic<int64_t> wary_until_ns_{0};
};

}  // namespace heddle::threading
