#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace heddle::threading {

/// Minimum mutator utilisation: for each length of window, the least share of any such window that was not spent in
/// pauses. At most 1/1024 too low, in memory that does not grow with the run. Not synchronised.
class UtilisationMeter {
 public:
  /// Pauses come in order and do not overlap.
  void record_pause(int64_t start_ns, int64_t end_ns);

  /// Each window that fits in a run of `run_ns`, shortest first, with its utilisation from 0 to 1.
  [[nodiscard]] std::vector<std::pair<int64_t, double>> curve(int64_t run_ns) const;

 private:
  /// Neighbouring pauses, counted as one that ends with the last.
  struct Cluster {
    int64_t first_end_ns;
    int64_t end_ns;
    int64_t paused_ns;
  };

  struct Window {
    std::deque<Cluster> recent;
    int64_t paused_ns = 0;  ///< The sum over `recent`.
    int64_t most_paused_ns = 0;
  };

  /// 1, 2 and 5 in each decade, from 10 us to 10 s.
  std::array<Window, 19> windows_;
};

}  // namespace heddle::threading
