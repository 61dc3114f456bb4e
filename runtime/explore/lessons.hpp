#pragma once

#include <array>
#include <functional>
#include <vector>

#include "runtime/explore/schedule.hpp"
#include "runtime/seeded/director.hpp"

namespace heddle::runtime {

/// The loading, linking, quickening and compiling that one run did, to be done to the saved VM so that later runs need
/// not. It lives in lasting memory, and starts as zeros.
///
/// Chores run Java code and so leave traces in the library, which is why a schedule lists them and a replay does them
/// too. Quickening and compiling leave none.
class Lessons {
 public:
  /// During a run.
  void note(const Chore& chore);
  void note(Method& method, uint32_t bci);
  void note_compiled(Method& method);

  /// From then on the library's classes may depend on when they are initialised.
  bool has_configured_library() const { return has_configured_library_; }

  /// The rest is for the restored VM.
  void do_chores(const std::function<void(const Preparation&)>& prepare);
  /// For a warm-up, which may have been banned.
  void do_unless_banned(const Preparation& preparation, const std::function<void(const Preparation&)>& prepare);
  /// Within `prepare`: this chore is never to be done ahead. The VM must be restored next.
  void ban_current_chore() { banned_.add(current_key_); }
  /// Returns whether any instruction changed. `quicken` is as `quicken_ahead`.
  bool quicken(const std::function<bool(Method&, uint32_t bci)>& quicken);
  /// Returns whether it had any to give.
  bool compile(const std::function<void(Method&)>& compile);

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

  /// Null if the saved VM does not have it. `type` caches the last class.
  static Method* find(const NotedInstruction& noted, Class*& type);

  std::array<NotedChore, 1 << 13> chores_;
  std::array<NotedInstruction, 1 << 17> instructions_;
  /// Their `bci` counts the compilations, so that code which has gone stale is made again.
  std::array<NotedInstruction, 1 << 13> compiled_;
  size_t compiled_count_;
  size_t chore_count_;
  size_t instruction_count_;
  uint32_t current_key_;
  bool has_configured_library_;
  KeySet banned_;
  KeySet tried_;
};

}  // namespace heddle::runtime
