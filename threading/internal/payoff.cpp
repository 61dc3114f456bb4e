#include "threading/internal/payoff.hpp"

#include <algorithm>

namespace heddle::threading {
namespace {

/// Work has not paid unless it lasts this long, and that much more for each fiber whose data had to change cores.
constexpr int64_t kWorthStealingNs = 20 * kMicrosecond;
constexpr int64_t kWorthMovingNs = 1000;
/// With this much for each move, moves do not matter. Nor does anything else that can be seen, unless runs are brief.
constexpr int64_t kDwarfsMovingNs = 12 * kMicrosecond;
constexpr int64_t kBriefRunNs = 1000;
/// Otherwise this share of the worker's runs must be ones that the others would not have made.
constexpr double kLeastGain = 0.4;
/// The others' rate is measured over at least the first, and trusted for the second.
constexpr int64_t kLeastMeasuredNs = 40 * kMicrosecond;
constexpr int64_t kTrustedNs = 20 * kMillisecond;

constexpr int64_t kMostPatienceNs = 512 * kMicrosecond;
/// Patience wears off by this fraction with each attempt, or a thief would never find that work has grown.
constexpr int64_t kPatienceDecay = 16;
/// A worker stays away for this many times as long as it was in the way, which bounds what it costs the others. The
/// rest is also at most some multiple of its patience, so that only repeated waste earns a long one.
constexpr int64_t kRestPerWaste = 48;
constexpr int64_t kRestPerPatience = 16;

}  // namespace

bool Payoff::has_paid(const Reading& reading) const {
  const int64_t elapsed_ns = reading.now_ns - since_.now_ns;
  if (elapsed_ns < kWorthStealingNs + moves_ * kWorthMovingNs) return false;
  const uint32_t own = reading.own_runs - since_.own_runs;
  const uint32_t others = reading.other_runs - since_.other_runs;
  // If anyone is in the way, it is not the worker that makes most of the runs.
  if (others < own / 2 && !is_stolen_) return true;
  const bool moves_matter = elapsed_ns < moves_ * kDwarfsMovingNs;
  if (reading.now_ns - rate_measured_ns_ > kTrustedNs) return !moves_matter;
  if (!moves_matter && elapsed_ns >= own * kBriefRunNs) return true;
  return own + others - rate_without_ * static_cast<double>(elapsed_ns) >= kLeastGain * own;
}

bool Payoff::review(const Reading& reading) {
  const bool paid = has_paid(reading);
  const int64_t elapsed_ns = std::max<int64_t>(1, reading.now_ns - since_.now_ns);
  wasted_ns_ = paid ? 0 : elapsed_ns;
  // Or a worker whose useful work always ends in a little waste would rest for ever longer.
  if (paid && elapsed_ns >= patience_ns_) patience_ns_ = std::max(kLeastPatienceNs, patience_ns_ / 2);
  is_stolen_ = false;
  moves_ = 0;
  since_ = reading;
  return paid;
}

void Payoff::went_idle(const Reading& reading) {
  // Waste that lies long back is not why it is idle.
  if (reading.now_ns - since_.now_ns > wasted_ns_) wasted_ns_ = 0;
  if (is_stolen_) review(reading);
  const bool was_wasted = wasted_ns_ != 0;
  patience_ns_ = std::clamp(was_wasted ? patience_ns_ * 2 : patience_ns_ / 2, kLeastPatienceNs, kMostPatienceNs);
  const int64_t rest_ns = std::clamp(wasted_ns_ * kRestPerWaste, patience_ns_, patience_ns_ * kRestPerPatience);
  next_steal_ns_ = reading.now_ns + (was_wasted ? rest_ns : 0);
  wasted_ns_ = 0;
  since_ = reading;
}

bool Payoff::may_steal(int64_t now_ns) {
  if (now_ns < next_steal_ns_) return false;
  next_steal_ns_ = now_ns + patience_ns_;
  patience_ns_ = std::max(kLeastPatienceNs, patience_ns_ - patience_ns_ / kPatienceDecay);
  return true;
}

void Payoff::found_work(const Reading& reading, bool is_stolen) {
  if (const int64_t idle_ns = reading.now_ns - since_.now_ns; idle_ns >= kLeastMeasuredNs) {
    rate_without_ = (reading.other_runs - since_.other_runs) / static_cast<double>(idle_ns);
    rate_measured_ns_ = reading.now_ns;
  }
  is_stolen_ = is_stolen;
  moves_ = 0;
  since_ = reading;
}

}  // namespace heddle::threading
