#pragma once

// Quickening for a seeded run. An instruction that the watcher must hear of keeps `Quicken` in its cell for good, so
// the interpreter's loop needs no hook. Its real operation is in a `WatchedSite`, which a second array of cells names.

#include <span>

#include "runtime/classfile/opcodes.hpp"
#include "runtime/execution/thread.hpp"
#include "runtime/interpreter/cells.hpp"

namespace heddle::runtime {

struct WatchedSite {
  enum class Action : uint8_t {
    Read,
    Write,
    CompareAndSet,
    Add,
    Lock,
    Initialise,
    Loop,
    PollingLoop,  ///< It carries no value from one round to the next, so only memory or the clock can end it.
    Park,
    Signal,   ///< Another native that acts on a thread, or asks about one.
    Outside,  ///< A native whose effects are not seen.
    Clock,    ///< A native that reads the clock, waits or collects. It is no step.
    Copy,     ///< `arraycopy` or `clone`. It is no step either, and compiled code need not tell of it.
  };
  enum class Place : uint8_t { None, Field, Static, Element, Address };

  Action action = Action::Outside;
  Place place = Place::None;
  BasicType type = BasicType::Void;
  /// Volatile or atomic.
  bool synchronises = false;
  bool in_library = true;
  /// False while the instruction depends on a class that is being initialised.
  bool is_settled = true;
  Op op = Op::Quicken;
  /// Slots from the object to the end of the operands. For a static field, those of the value.
  uint8_t depth = 0;
  /// The same in every process. See `site_key`.
  uint32_t key = 0;
  const Field* field = nullptr;

  bool is_back_edge() const { return action == Action::Loop || action == Action::PollingLoop; }
};

uint32_t site_key(const Method& method, uint32_t bci);

/// Has the body of a native method watched, if it is a step. `cells` are the body's, then as many spare ones.
void watch_native(Method& method, std::span<Cell> cells);

/// As `quicken`, and tells the watcher.
Op quicken_watched(Thread& thread, const Slot* operands_end);

/// Quickens an instruction of a prepared method without executing it. Returns whether that changed its cell for good.
bool quicken_ahead(Thread& thread, Method& method, uint32_t bci);

/// For an instruction of a prepared method. `Quicken` until it has been quickened for good.
Op settled_operation(const Method& method, uint32_t bci);

// For the compiler. None of these loads or resolves anything.

/// The step that the instruction is, or null. `field` is the one that it names, if any.
const WatchedSite* step_at(Method& method, const classfile::Instruction& instruction, const Field* field);
/// The same for calling a method that is not interpreted.
const WatchedSite* step_of_native(Method& method);
/// Whether its bytecode takes no step and runs no other code.
bool is_inert(Method& method);

}  // namespace heddle::runtime
