#pragma once

// The debugger. It directs a seeded run, so one thread runs at a time, and while it waits for a command none does.

#include <deque>

#include "runtime/explore/referee.hpp"
#include "runtime/interpreter/tracer.hpp"
#include "runtime/stepper/expressions.hpp"
#include "runtime/stepper/journal.hpp"
#include "runtime/stepper/steering.hpp"
#include "runtime/stepper/views.hpp"

namespace heddle::runtime {

class Stepper final : public Referee, public Tracer {
 public:
  Stepper(Journal journal, int socket, InstructionPrinter* printer);

 private:
  friend class Commands;

  /// Where the thread in focus is to stop.
  struct Goal {
    enum class Unit : uint8_t { Instruction, Line, Frame };
    Unit unit = Unit::Instruction;
    bool enters_calls = true;
    uint32_t count = 1;
    uintptr_t depth = UINTPTR_MAX;
    bool has_returned = false;
  };

  // stepper.cpp: following the run.
  bool started(Class& first) override;
  Course begin(Thread& thread) override;
  void halting(int status) override;
  void conclude(std::string failure, const std::function<std::string()>& describe) override;
  bool follows(const Method& /*method*/) override { return true; }
  void executing(Thread& thread) override;
  void throwing(Thread& thread, Object* exception) override;
  void switching(const Choice& choice, const Actor& next);

  bool is_watching(Thread& thread) const;
  bool is_shown(const Method& method) const;
  bool reaches_goal(Frame& frame);
  void seek(Thread& thread);
  void note_found(std::string remark);
  [[noreturn]] void finish_search();
  void stop(Thread& thread, const std::string& reason);
  void focus_on(uint32_t id);
  void show_focus();
  void converse();

  /// Null if it has ended.
  const Runner* focus() const;
  Schedule schedule_so_far() const;
  [[noreturn]] void go_back(Journal::Seek seek, uint32_t count);
  [[noreturn]] void restart();
  [[noreturn]] void leave(int status);
  void say(std::string_view text) const;

  Journal journal_;
  /// What has happened in this process.
  Schedule record_;
  Steering steering_;
  Recording recording_;
  CodeNotes notes_;
  StopPoints points_;
  const int socket_;
  /// Copies of standard output and error, which are closed to the program while it repeats itself.
  const int output_;
  const int errors_;
  Loader* program_loader_ = nullptr;

  uint64_t position_ = 0;
  /// Whether the instruction at `position_` is yet to be executed.
  bool is_before_instruction_ = false;
  uint64_t last_throw_ = 0;
  /// During a search: the latest places that suit it, each with its remark, and the first that could be shown.
  std::deque<std::pair<uint64_t, std::string>> found_;
  uint64_t first_shown_ = 0;

  uint32_t focus_ = 0;
  /// Among the frames of that thread.
  size_t selected_frame_ = 0;
  std::optional<Goal> goal_ = Goal{};
  /// The last stop was in the library, so steps stay there.
  bool is_in_library_ = false;

  bool has_begun_ = false;
  bool is_preparing_ = false;
  bool is_over_ = false;
  bool is_leaving_ = false;
};

}  // namespace heddle::runtime
