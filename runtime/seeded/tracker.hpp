#pragma once

#include <array>
#include <memory>

#include "runtime/classes/watcher.hpp"
#include "runtime/seeded/dispatcher.hpp"

namespace heddle::runtime {

/// Turns what the VM reports into the steps of a seeded run.
///
/// Nothing here depends on an address, so that a run is the same under every collector: an object is known by its
/// identity hash, which it gets from the first step that touches it.
class Tracker final : public Watcher {
 public:
  Tracker(Director& director, Dispatcher& dispatcher) : director_(director), dispatcher_(dispatcher) {}

  const Dispatcher& dispatcher() const { return dispatcher_; }

  /// For the library's sources of entropy.
  uint64_t next_random() { return entropy_.next(); }

 private:
  enum class Stage : uint8_t { Booting, Prelude, Beginning, Running };

  struct LockingMethod {
    const Method* method;
    uint32_t key;
    bool in_library;
  };

  int64_t read_clock() override { return dispatcher_.read_clock(); }
  uint32_t next_hash() override;
  bool executing(Thread& thread, const WatchedSite& site, const Slot* operands_end) override;
  bool skims() const override { return director_.skims(); }
  void quickened(Method& method, uint32_t bci) override;
  void compiled(Method& method) override;
  void load(Mutator& self, Loader& loader, std::string_view name, threading::FunctionRef work) override;
  void initialise(Mutator& self, Class& type, threading::FunctionRef work) override;
  void link(Mutator& self, Method& method, uint32_t bci, threading::FunctionRef work) override;
  void entering(Thread& thread, Handle object) override;
  void entered(Thread& thread, Object* object) override;
  void leaving(Thread& thread, Object* object) override;
  bool wakes_spuriously(Thread& thread) override;
  void ending(Thread& thread) override;
  void halting(int status) override;

  /// Null if the thread takes no steps now.
  Runner* stepping(threading::Fiber& fiber) const {
    Runner& runner = Dispatcher::runner_of(fiber);
    return stage_ == Stage::Running && !runner.is_quiet ? &runner : nullptr;
  }

  /// The same, and null while steps are only counted.
  Runner* looked_at(threading::Fiber& fiber) const { return dispatcher_.is_skimming() ? nullptr : stepping(fiber); }

  void start(Thread& thread, Class& first);
  bool is_in_prelude(Thread& thread) const;
  bool count_in_prelude(Thread& thread);
  bool stays_in_prelude(Thread& thread, const WatchedSite& site, const Slot* operands_end);
  void begin(Thread& thread);
  void do_chore(Mutator& self, const Chore& chore, threading::FunctionRef work);
  bool access(Runner& runner, const WatchedSite& site, const Slot* operands_end);
  void run_quietly(Mutator& self, bool is_quiet, threading::FunctionRef work);
  void report_copy(const Runner& runner);
  void go_round(Runner& runner, const WatchedSite& site);
  void take_step(Runner& runner, const WatchedSite& site);
  void report(const Runner& runner, const Step& step);
  uint32_t id_of(Object* object);
  uint64_t location_of(Object* object, int64_t offset);
  uint64_t state_of(uint64_t location, BasicType type, uint64_t value);

  Director& director_;
  Dispatcher& dispatcher_;
  Stage stage_ = Stage::Booting;
  Course course_;
  const Loader* program_loader_ = nullptr;
  const Thread* prelude_thread_ = nullptr;
  uint64_t prelude_steps_ = 0;
  uint64_t quiet_steps_ = 0;
  uint32_t hashes_ = 0;
  /// A cache. Another method may take the address of one that is unloaded, so those of such classes are not trusted.
  std::array<LockingMethod, 61> locking_methods_{};
  threading::Random entropy_{0};
};

/// Makes this process's VM a seeded one, and returns the policy that its one worker must have.
std::unique_ptr<threading::Policy> start_tracking(Director& director);

/// After `start_tracking`.
Tracker& tracker();

/// The director of a run that is given only a seed, from which it draws the schedule.
Director& direct_by_seed(uint64_t seed);

}  // namespace heddle::runtime
