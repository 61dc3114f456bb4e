#pragma once

#include "runtime/stepper/stepper.hpp"

namespace heddle::runtime {

/// Carries out one line that the user has typed.
class Commands {
 public:
  explicit Commands(Stepper& stepper) : stepper_(stepper) {}

  /// Returns whether the program is to go on.
  bool obey(std::string_view line);

 private:
  struct Entry;
  using Unit = Stepper::Goal::Unit;

  static std::vector<Entry> table();

  uint32_t count() const;
  const Runner& runner() const;
  ShownFrame frame() const;
  ShownFrame frame_with_code() const;
  NameScope scope() const;

  void resume();
  void step(Unit unit, bool enters_calls);
  void add_point(StopPoint::Kind kind);
  void delete_points();
  void list_points();
  void show_locals();
  void show_frames();
  void select_frame();
  void show_statics();
  void show_threads();
  void select_thread();
  void choose_library();
  void save();
  void help();

  Stepper& stepper_;
  std::string argument_;
  bool goes_on_ = false;
};

}  // namespace heddle::runtime
