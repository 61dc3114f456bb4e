#include "threading/internal/throttle.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "threading/clock.hpp"

namespace heddle::threading {
namespace {

/// A few percent of one CPU. Many workers get more, but seldom do all of them switch at full speed.
constexpr double kEventsPerSecond = 400'000;
constexpr unsigned kWorkersPerRate = 4;
/// A burst is this share of what a timeline keeps, so there are hardly more gaps within one.
constexpr double kBurstsKept = 8;
constexpr size_t kGapsKept = 1024;

}  // namespace

Throttle::Throttle(size_t allowance, unsigned workers, int64_t now)
    : opened_ns_(now),
      allowance_(static_cast<double>(allowance)),
      events_per_ns_(kEventsPerSecond / kSecond * std::max(1U, workers / kWorkersPerRate)),
      balance_(allowance_),
      refilled_ns_(now) {}

void Throttle::refill(int64_t now) {
  if (now <= refilled_ns_) return;
  const auto elapsed_ns = static_cast<double>(now - std::exchange(refilled_ns_, now));
  balance_ = std::min(allowance_, balance_ + elapsed_ns * events_per_ns_);
}

void Throttle::spend(size_t events, int64_t now) {
  const std::lock_guard guard(lock_);
  refill(now);
  balance_ -= static_cast<double>(events);
  if (balance_ >= 0 || !is_open()) return;
  closed_ns_ = std::max(now, opened_ns());
  opened_ns_.store(kClosed, std::memory_order_relaxed);
}

void Throttle::tick(int64_t now) {
  if (is_open()) return;
  const std::lock_guard guard(lock_);
  refill(now);
  if (is_open() || now <= closed_ns_ || balance_ < allowance_ / kBurstsKept) return;
  if (gaps_.size() == kGapsKept) gaps_.pop_front();
  gaps_.push_back({closed_ns_, now});
  opened_ns_.store(now, std::memory_order_relaxed);
}

std::deque<Timeline::Gap> Throttle::gaps(int64_t now) const {
  const std::lock_guard guard(lock_);
  std::deque<Timeline::Gap> gaps = gaps_;
  if (!is_open()) gaps.push_back({closed_ns_, std::max(now, closed_ns_)});
  return gaps;
}

}  // namespace heddle::threading
