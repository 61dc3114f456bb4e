#include "threading/internal/payoff.hpp"

#include <algorithm>
#include <utility>

namespace heddle::threading {
namespace {

/// What a steal costs, and each fiber whose data has to change cores.
constexpr int64_t kStealNs = 1000;
constexpr int64_t kWorthMovingNs = 1000;
/// Work must last this long, or this share of one of the others' runs.
constexpr int64_t kWorthStealingNs = 20 * kMicrosecond;
constexpr double kLeastShareOfRun = 0.5;
/// With this much for each move, moves do not matter. Nor does anything else that can be seen, unless runs are brief.
constexpr int64_t kDwarfsMovingNs = 12 * kMicrosecond;
constexpr int64_t kBriefRunNs = 1000;
/// Otherwise this share of the worker's runs must be ones that the others would not have made.
constexpr double kLeastGain = 0.4;
constexpr uint32_t kLeastSample = 48;
/// The others' rate is measured over at least the first, and trusted for the second.
constexpr int64_t kLeastMeasuredNs = 40 * kMicrosecond;
constexpr int64_t kTrustedNs = 20 * kMillisecond;

constexpr int64_t kMostPatienceNs = 512 * kMicrosecond;
/// It takes a run of waste to get beyond this.
constexpr int64_t kProvenPatienceNs = 16 * kMicrosecond;
/// Patience wears off by this fraction with each attempt, or a thief would never find that work has grown.
constexpr int64_t kPatienceDecay = 16;
/// A worker stays away for this many times as long as it was in the way, which bounds what it costs the others. The
/// rest is also at most some multiple of its patience, so that only repeated waste earns a long one.
constexpr int64_t kRestPerWaste = 48;
constexpr int64_t kRestPerPatience = 16;
constexpr int64_t kLongestWarinessNs = 50 * kMillisecond;

}  // namespace

bool Payoff::knows_rate(const Reading& reading) const { return reading.now_ns - rate_measured_ns_ <= kTrustedNs; }

double Payoff::runs_expected(const Reading& from, const Reading& to) const {
  return knows_rate(to) ? rate_without_ * static_cast<double>(to.now_ns - from.now_ns) : 0;
}

bool Payoff::has_lasted(const Reading& reading) const {
  // A fiber that stops far sooner than the others' do has probably met a lock that one of them holds.
  const int64_t least_ns = runs_expected(since_, reading) >= kLeastShareOfRun ? kStealNs : kWorthStealingNs;
  return reading.now_ns - since_.now_ns >= least_ns + moves_ * kWorthMovingNs;
}

Payoff::Gain Payoff::compare_runs(const Reading& reading) {
  sample_moves_ += moves_;
  const uint32_t own = reading.own_runs - sample_.own_runs;
  const uint32_t others = reading.other_runs - sample_.other_runs;
  const double expected = runs_expected(sample_, reading);
  if (own < kLeastSample && expected < kLeastSample) return Gain::Unknown;
  const int64_t elapsed_ns = reading.now_ns - std::exchange(sample_, reading).now_ns;
  const bool moves_matter = elapsed_ns < std::exchange(sample_moves_, 0) * kDwarfsMovingNs;
  // If anyone is in the way, it is not the worker that makes most of the runs, unless it has just paid to take them.
  if (others < own / 2 && !(is_stolen_ && moves_matter)) return Gain::Unknown;
  if (!moves_matter && (!knows_rate(reading) || elapsed_ns >= own * kBriefRunNs)) return Gain::Some;
  return knows_rate(reading) && own + others - expected >= kLeastGain * own ? Gain::Some : Gain::None;
}

bool Payoff::review(const Reading& reading) {
  const Gain gain = compare_runs(reading);
  const bool paid = gain != Gain::None && has_lasted(reading);
  const int64_t elapsed_ns = std::max<int64_t>(1, reading.now_ns - since_.now_ns);
  wasted_ns_ = paid ? 0 : elapsed_ns;
  if (gain == Gain::None) {
    set_patience(patience_ns_ * 2);
  } else if (paid && (gain == Gain::Some || (is_stolen_ && elapsed_ns >= kWorthStealingNs))) {
    set_patience(patience_ns_ / 4);
  }
  is_stolen_ = false;
  moves_ = 0;
  since_ = reading;
  return paid;
}

void Payoff::went_idle(const Reading& reading) {
  // Waste that lies long back is not why it is idle.
  if (reading.now_ns - since_.now_ns > wasted_ns_) wasted_ns_ = 0;
  if (is_stolen_) {
    review(reading);
  } else if (wasted_ns_ == 0) {
    set_patience(patience_ns_ / 2);
  }
  next_steal_ns_ = reading.now_ns;
  if (wasted_ns_ != 0) {
    set_patience(patience_ns_ * 2);
    next_steal_ns_ += std::clamp(wasted_ns_ * kRestPerWaste, patience_ns_, patience_ns_ * kRestPerPatience);
  }
  wasted_ns_ = 0;
  since_ = reading;
}

void Payoff::set_patience(int64_t patience_ns) {
  patience_ns_ = std::clamp(patience_ns, kLeastPatienceNs, kMostPatienceNs);
}

void Payoff::take_over_patience(int64_t patience_ns, int64_t now_ns) {
  if (patience_ns <= std::max(patience_ns_, kProvenPatienceNs)) return;
  patience_ns_ = patience_ns;
  next_steal_ns_ = std::max(next_steal_ns_, now_ns + patience_ns);
}

void Payoff::warn_off(const Payoff& holder) {
  const int64_t now_ns = holder.since_.now_ns;
  const int64_t from_ns = std::max(now_ns, wary_until_ns_.load(std::memory_order_relaxed));
  wary_until_ns_.store(std::min(from_ns + holder.wasted_ns_ * kRestPerWaste, now_ns + kLongestWarinessNs),
                       std::memory_order_relaxed);
}

bool Payoff::may_steal(int64_t now_ns) {
  if (now_ns < next_steal_ns_) return false;
  next_steal_ns_ = now_ns + (now_ns < wary_until_ns_.load(std::memory_order_relaxed) ? kMostPatienceNs : patience_ns_);
  set_patience(patience_ns_ - patience_ns_ / kPatienceDecay);
  return true;
}

void Payoff::found_work(const Reading& reading, bool is_stolen) {
  if (const int64_t idle_ns = reading.now_ns - since_.now_ns; idle_ns >= kLeastMeasuredNs) {
    rate_without_ = (reading.other_runs - since_.other_runs) / static_cast<double>(idle_ns);
    rate_measured_ns_ = reading.now_ns;
    sample_ = reading;
    sample_moves_ = 0;
  }
  is_stolen_ = is_stolen;
  moves_ = 0;
  since_ = reading;
}

}  // namespace heddle::threading
