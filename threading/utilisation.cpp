#include "threading/utilisation.hpp"

#include <algorithm>

namespace heddle::threading {
namespace {

constexpr int64_t kClustersPerWindow = 1024;

int64_t window_length(size_t index) {
  int64_t length = std::array{10'000, 20'000, 50'000}[index % 3];
  for (size_t decade = 0; decade < index / 3; ++decade) length *= 10;
  return length;
}

}  // namespace

// Sliding a window until it ends with a pause never makes it better, so only those windows need be looked at.
void UtilisationMeter::record_pause(int64_t start_ns, int64_t end_ns) {
  for (size_t index = 0; index < windows_.size(); ++index) {
    auto& [recent, paused_ns, most_paused_ns] = windows_[index];
    const int64_t length = window_length(index);
    if (recent.empty() || end_ns - recent.back().first_end_ns > length / kClustersPerWindow) {
      recent.push_back({end_ns, end_ns, 0});
    }
    recent.back().end_ns = end_ns;
    recent.back().paused_ns += end_ns - start_ns;
    paused_ns += end_ns - start_ns;
    for (; recent.front().end_ns <= end_ns - length; recent.pop_front()) paused_ns -= recent.front().paused_ns;
    const int64_t before_window = end_ns - length - (recent.front().end_ns - recent.front().paused_ns);
    most_paused_ns = std::max(most_paused_ns, std::min(length, paused_ns - std::max<int64_t>(before_window, 0)));
  }
}

std::vector<std::pair<int64_t, double>> UtilisationMeter::curve(int64_t run_ns) const {
  std::vector<std::pair<int64_t, double>> points;
  for (size_t index = 0; index < windows_.size() && window_length(index) <= run_ns; ++index) {
    const int64_t length = window_length(index);
    const int64_t running_ns = length - windows_[index].most_paused_ns;
    points.emplace_back(length, static_cast<double>(running_ns) / static_cast<double>(length));
  }
  return points;
}

}  // namespace heddle::threading
