#pragma once

#include <array>
#include <functional>
#include <vector>

#include "runtime/explore/schedule.hpp"
#include "runtime/seeded/director.hpp"

namespace heddle::runtime {

/// The loading, linking and quickening that one run did, to be done to the saved VM so that later runs need not.
/// It lives in lasting memory, and starts as zeros.
///
/// Chores run Java code and so leave traces in the library, which is why a schedule lists them and a replay does them
/// too. Quickening leaves none.
class Lessons {
 public:
  /// During a run.
  void note(const Chore& chore);
  void note(Method& method, uint32_t bci);

  /// The rest is for the restored VM.
  void do_chores(const std::function<void(const Preparation&)>& prepare);
  /// Within `prepare`: this chore is never to be done ahead. The VM must be restored next.
  void ban_current_chore() { banned_.add(current_key_); }
  /// Returns whether any instruction changed. `quicken` is as `quicken_ahead`.
  bool quicken(const std::function<bool(Method&, uint32_t bci)>& quicken);

 private:
  struct NotedChore {
    Preparation::Kind kind;
    uint32_t method;
    uint32_t bci;
    uint32_t key;
    std::array<char, 240> class_name;
  };

  /// A class that the saved VM lacks is gone after the restore, and another may come to have its address.
  struct NotedInstruction {
    uint32_t class_word;
    uint32_t method;
    uint32_t bci;
    uint32_t key;
  };

  std::array<NotedChore, 1 << 13> chores_;
  std::array<NotedInstruction, 1 << 17> instructions_;
  size_t chore_count_;
  size_t instruction_count_;
  uint32_t current_key_;
  /// From then on the library's classes may depend on when they are initialised.
  bool has_configured_library_;
  KeySet banned_;
  KeySet tried_;
};

}  // namespace heddle::runtime
