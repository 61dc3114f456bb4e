#pragma once

// Those who follow a seeded run: one director, who says how it goes and hears how it ends, and an observer of steps.

#include <bitset>
#include <cstdint>
#include <string_view>

#include "runtime/interpreter/watching.hpp"
#include "runtime/seeded/strategy.hpp"

namespace heddle::runtime {

/// A thread in a seeded run.
struct Runner : Actor {
  static constexpr int64_t kNoTimer = -1;

  Thread* thread = nullptr;
  bool is_ready = false;
  bool awaits_io = false;
  /// A daemon that was there before the program. If it is a background one, its timers never fire.
  bool is_service = false;
  bool has_just_spawned = false;
  bool timed_out = false;
  int64_t due_ns = kNoTimer;
  /// It takes no steps while it loads, links or initialises the library.
  bool is_quiet = false;
  /// How many of the program's class initialisers it is in.
  uint32_t initialisers = 0;
  uint32_t waits = 0;
  uint32_t wakes = 0;

  /// The polling loop that it went round last, and how often with the same state of memory.
  const WatchedSite* loop = nullptr;
  uint32_t loop_frame = 0;
  uint32_t loop_rounds = 0;
  uint64_t loop_state = 0;
  /// It stands at that loop's back-edge.
  bool is_spinning = false;
};

/// A step that is about to be taken.
struct Step {
  const WatchedSite& site;
  /// What it reads, writes or locks, which for a static field is the mirror. Good until the observer returns.
  Object* object = nullptr;
  int64_t offset = 0;
  BasicType type = BasicType::Void;
  uint64_t before = 0;
  uint64_t after = 0;
};

/// No method may switch or collect.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void stepped(const Runner& runner, const Step& step) = 0;
  /// Some of the elements that a copy reads or writes. It hears only of arrays that a step has touched.
  virtual void copied(const Runner& /*runner*/, uint64_t /*location*/, bool /*writes*/) {}
  /// A monitor was taken or given up, or a thread has published its end, at `location`.
  virtual void acquired(const Runner& /*runner*/, uint64_t /*location*/) {}
  virtual void released(const Runner& /*runner*/, uint64_t /*location*/) {}
  /// One thread has started or woken another.
  virtual void woke(const Runner& /*waker*/, const Runner& /*woken*/) {}
  /// `runner` has left its worker, and is still there to be looked at.
  virtual void turn_ended(const Runner& /*runner*/, Occasion /*why*/) {}
};

/// A set that needs no allocation, and now and then holds a key that was never added.
class KeySet {
 public:
  bool contains(uint32_t key) const { return bits_[index_of(key)]; }
  /// Returns whether it is new.
  bool add(uint32_t key) { return !contains(key) && (bits_.set(index_of(key)), true); }

 private:
  static constexpr unsigned kBits = 22;
  static size_t index_of(uint32_t key) { return key * 0x9e3779b1U >> (32 - kBits); }

  std::bitset<size_t{1} << kBits> bits_;
};

/// How a run goes. What it points to lasts as long as the run.
struct Course {
  uint64_t seed = 0;
  Strategy* strategy = nullptr;
  uint64_t step_limit = UINT64_MAX;
  Observer* observer = nullptr;
  /// The keys of the sites that have been seen to race.
  const KeySet* racing_sites = nullptr;
};

/// Java code that runs on the VM's behalf, once, and whose effects the program cannot tell apart from none.
struct Chore {
  enum class Kind : uint8_t { Load, Initialise, Link };
  Kind kind;
  std::string_view class_name;
  /// Null for `Load`.
  Class* type = nullptr;
  Method* method = nullptr;
  uint32_t bci = 0;
};

/// The defaults let the run be. Those that report an end need not return.
class Director {
 public:
  virtual ~Director() = default;

  /// The program starts when the first such class is initialised.
  virtual bool starts_with(const Class& /*program_class*/) { return true; }
  /// Returns whether `begin` is to wait for the end of the prelude: see prelude.hpp.
  virtual bool started(Class& /*first*/) { return false; }
  /// Until this, threads take no steps.
  virtual Course begin(Thread& thread) = 0;
  /// Whether the process must have no second OS thread.
  virtual bool needs_one_thread() const { return false; }

  /// Whether most steps of a long run may be only counted. The strategy is then not asked at those, they add nothing to
  /// the check, and an observer would miss them.
  virtual bool skims() const { return false; }

  /// Within `begin`, before any chore and before any of the program's classes is initialised.
  virtual void about_to_do(const Chore& /*chore*/) {}
  /// After `begin`: a chore that was not part of another, and that neither waited for a thread nor woke one.
  virtual void did(const Chore& /*chore*/) {}
  virtual void quickened(Method& /*method*/, uint32_t /*bci*/) {}
  virtual void compiled(Method& /*method*/) {}

  virtual void uncaught(Thread& /*thread*/, Object* /*throwable*/) {}
  virtual void halting(int /*status*/) {}
  /// No thread can run again. Called outside any fiber.
  virtual void all_blocked() {}
  /// Now and then in a long run, and when only a timer can wake a thread. It may be called outside any fiber.
  virtual void goes_on() {}
  /// The step limit is reached, or every thread spins with nothing left to wait for.
  virtual void no_progress() {}
};

}  // namespace heddle::runtime
