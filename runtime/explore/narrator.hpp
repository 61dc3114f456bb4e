#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/execution/stack_trace.hpp"
#include "runtime/seeded/director.hpp"

namespace heddle::runtime {

/// Tells the end of a run in a column for each thread: the steps that touch what threads share, with each call into
/// the library folded to a line, and why each turn ended.
class Narrator final : public Observer {
 public:
  /// `steps` is about how many the run will have.
  explicit Narrator(uint64_t steps);

  std::string story() const;

 private:
  struct Event {
    uint32_t thread = 0;
    /// Zero if it is told whether or not it is shared.
    uint64_t location = 0;
    /// In the program's own code, if the thread is in any.
    std::string place;
    std::string action;
    std::string values = {};
    bool is_folded = false;
    bool ends_turn = false;
  };

  struct Use {
    uint32_t thread = 0;
    bool is_shared = false;
    bool is_written = false;
  };

  struct Source {
    std::string path;
    int32_t line = 0;
  };

  void stepped(const Runner& runner, const Step& step) override;
  void woke(const Runner& waker, const Runner& woken) override;
  void turn_ended(const Runner& runner, Occasion why) override;

  bool is_telling() const;
  /// Fills in the place, and returns the library's method that the program is in, or null.
  const Method* locate(const Runner& runner, Event& event);
  std::vector<Event> select_events() const;
  std::string quote_sources(const std::vector<Event>& events) const;

  uint64_t first_step_;
  std::vector<Event> events_;
  std::unordered_map<uint64_t, Use> uses_;
  std::map<uint32_t, std::string> names_;
  std::map<std::string, Source> sources_;
};

}  // namespace heddle::runtime
