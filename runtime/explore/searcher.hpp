#pragma once

#include <cstdint>
#include <string>

#include "runtime/explore/channel.hpp"
#include "runtime/seeded/strategies.hpp"

namespace heddle::runtime {

class Director;

struct SearchSettings {
  ChosenStrategy strategy;
  uint64_t seed = 0;
  /// Over all searchers.
  uint64_t schedules = UINT64_MAX;
  /// Zero sets it by the runs so far.
  uint64_t step_limit = 0;
  bool reports_races = false;
  /// As in a schedule.
  std::string junit;
};

/// Points the standard streams at /dev/null.
void silence_program();

/// Makes this process one of those that search. When the program is about to begin it saves the VM, and it then runs
/// one schedule after another from that state. Of all the searchers, `is_first` is true for one.
Director& direct_search(const SearchSettings& settings, Board& board, int socket, bool is_first);

}  // namespace heddle::runtime
