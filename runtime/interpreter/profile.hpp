#pragma once

// What the interpreter has seen a method do, for the compiler. Counters race and may lose counts.

#include <array>
#include <cstdint>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

struct LinkedCall;

/// The classes of the receivers at one call that dispatches.
struct CallProfile {
  struct Receiver {
    /// Compressed. The class may have been unloaded since, so only a word that `is_loaded_class` may be followed.
    uint32_t type = 0;
    uint32_t count = 0;
  };

  Method* resolved = nullptr;
  std::array<Receiver, 4> receivers{};
  uint32_t calls = 0;
  /// Whether there have been more classes than fit. The counts are then too low.
  bool overflowed = false;

  void record(uint32_t type) {
    calls++;
    if (receivers[0].type == type) [[likely]] {
      receivers[0].count++;
    } else {
      record_other(type);
    }
  }

  void record_other(uint32_t type);
};

struct BranchProfile {
  uint32_t taken = 0;
  uint32_t not_taken = 0;
};

/// Whether control has ever come to `bci` by a jump, a branch or an exception.
bool was_reached(const Method& method, uint32_t bci);

/// For a conditional branch.
BranchProfile branch_profile(const Method& method, uint32_t bci);

/// Null if the call has not run or does not dispatch.
const CallProfile* call_profile(const Method& method, uint32_t bci);

/// For an `invokedynamic`, or a call of a signature-polymorphic method that the library has linked. Otherwise null.
const LinkedCall* linked_call(const Method& method, uint32_t bci);

/// A class that has passed this `checkcast` or `instanceof`, compressed, or 0. It lives as long as the method.
uint32_t passing_class(const Method& method, uint32_t bci);

/// Clears all counts of a method that nobody is running.
void forget_profile(Method& method);

}  // namespace heddle::runtime
