#pragma once

#include <functional>
#include <span>
#include <string>

#include "runtime/explore/schedule.hpp"
#include "runtime/seeded/director.hpp"

namespace heddle::runtime {

/// What a search and a replay share: they prepare the VM in the same way, and agree on what is a bug.
class Referee : public Director {
 public:
  /// `junit` is as in a schedule. One who follows a schedule looks for a partial deadlock only if that is its failure.
  Referee(std::string_view junit, bool seeks_partial_deadlock);

 protected:
  /// The run is over. `failure` is as in a schedule, and `describe` says more, over several lines. It must not return.
  virtual void conclude(std::string failure, const std::function<std::string()>& describe) = 0;

  void halting(int status) override;

  bool started(Class& first) override {
    program_loader_ = first.loader;
    return true;
  }
  bool has_started() const { return program_loader_ != nullptr; }

  /// Whether the class can be found again by its name alone.
  bool can_name(const Class& type) const;
  /// Returns false if it failed.
  bool prepare(Thread& thread, const Preparation& preparation) const;
  uint64_t digest_of_classes() const;

 private:
  bool starts_with(const Class& type) override { return test_class_.empty() || type.name == test_class_; }
  void uncaught(Thread& thread, Object* throwable) override;
  void all_blocked() override;
  void goes_on() override;
  void no_progress() override;
  void end(std::string failure, const std::function<std::string()>& describe);

  std::string test_class_;
  bool seeks_partial_deadlock_;
  Loader* program_loader_ = nullptr;
  bool has_ended_ = false;
};

}  // namespace heddle::runtime
