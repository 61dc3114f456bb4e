#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/execution/stack_trace.hpp"
#include "runtime/seeded/director.hpp"

namespace heddle::runtime {

/// Finds pairs of steps that touch one location, not both to read it, with no happens-before order between them. Their
/// sites become places to switch. If neither step synchronises, the pair is also a data race.
class RaceDetector final : public Observer {
 public:
  /// Takes a key that is the same for the same race, and something that describes it.
  using Report = std::function<void(uint32_t key, const std::function<std::string()>& describe)>;

  /// Stacks are kept only at sites that are known to race, so a race is reported when it is seen for the second time.
  RaceDetector(KeySet& sites, Report report) : sites_(sites), report_(std::move(report)) {}

  bool found_new_sites() const { return found_new_sites_; }

 private:
  /// By thread.
  using Clock = std::vector<uint32_t>;

  struct Witness {
    std::string thread;
    std::vector<Location> stack;
    bool writes;
  };

  struct Access {
    uint32_t thread = 0;
    /// Zero for none.
    uint32_t time = 0;
    uint32_t key = 0;
    /// One more than its index in `witnesses_`, or zero.
    uint32_t witness = 0;
  };

  struct History {
    Access write;
    /// Since that write.
    std::vector<Access> reads;
    Clock released;
  };

  void stepped(const Runner& runner, const Step& step) override;
  void copied(const Runner& runner, uint64_t location, bool writes) override;
  void acquired(const Runner& runner, uint64_t location) override;
  void released(const Runner& runner, uint64_t location) override;
  void woke(const Runner& waker, const Runner& woken) override;

  bool is_watching() const;
  Clock& clock_of(const Runner& runner);
  void record(History& history, const Clock& clock, const Access& access, bool writes, const Step* step);
  uint32_t witness(const Runner& runner, const Step& step);
  std::string describe(const Step& step, const Access& earlier, const Access& later) const;

  KeySet& sites_;
  Report report_;
  bool found_new_sites_ = false;
  /// All that comes before the first thread starts is ordered before the rest.
  bool is_concurrent_ = false;
  std::vector<Clock> clocks_;
  std::unordered_map<uint64_t, History> histories_;
  std::vector<Witness> witnesses_;
};

}  // namespace heddle::runtime
