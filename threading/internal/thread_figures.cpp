#include "threading/internal/thread_figures.hpp"

#include <algorithm>
#include <utility>

namespace heddle::threading {
namespace {

int64_t demand_of(const ThreadTimes& times) { return times.in(Activity::Running) + times.in(Activity::Queued); }

bool is_busier(const ThreadTimes& a, const ThreadTimes& b) {
  return demand_of(a) + a.in(Activity::Blocked) > demand_of(b) + b.in(Activity::Blocked);
}

}  // namespace

void ThreadFigures::add(ThreadTimes times) {
  for (size_t activity = 0; activity < kActivityCount; ++activity) times_ns_[activity].record(times.ns[activity]);
  if (const auto demand = static_cast<double>(demand_of(times)); demand > 0) {
    const auto run = static_cast<double>(times.in(Activity::Running));
    run_ += run;
    demand_ += demand;
    run_squared_over_demand_ += run * run / demand;
  }
  list(std::move(times));
}

void ThreadFigures::list(ThreadTimes times) {
  if (busiest_.size() == ThreadStatistics::kListed) {
    if (!is_busier(times, busiest_.front())) return;
    std::ranges::pop_heap(busiest_, is_busier);
    busiest_.pop_back();
  }
  busiest_.push_back(std::move(times));
  std::ranges::push_heap(busiest_, is_busier);
}

void ThreadFigures::merge(const ThreadFigures& other) {
  for (size_t activity = 0; activity < kActivityCount; ++activity) times_ns_[activity].merge(other.times_ns_[activity]);
  for (const ThreadTimes& times : other.busiest_) list(times);
  run_ += other.run_;
  demand_ += other.demand_;
  run_squared_over_demand_ += other.run_squared_over_demand_;
}

void ThreadFigures::report(ThreadStatistics& statistics) const {
  statistics.times_ns = times_ns_;
  statistics.busiest = busiest_;
  std::ranges::sort(statistics.busiest, is_busier);
  statistics.fairness = run_ > 0 ? std::min(1.0, run_ * run_ / (demand_ * run_squared_over_demand_)) : 1;
}

}  // namespace heddle::threading
