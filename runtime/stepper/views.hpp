#pragma once

// Threads, frames and monitors as the stepper shows them. No other fiber may be running.

#include "runtime/seeded/director.hpp"
#include "runtime/stepper/code_notes.hpp"

namespace heddle::runtime {

/// Youngest first, at the addresses where they can be read now, and without the hidden ones.
struct ShownFrame {
  Frame* frame;
  /// Null in the youngest.
  const Slot* callee_locals;
  /// As `depth_of` would give it if the thread were running this frame.
  uintptr_t depth;
};
std::vector<ShownFrame> frames_of(const Thread& thread);

/// Greater in a callee than in its caller.
inline uintptr_t depth_of(Frame& frame) { return reinterpret_cast<uintptr_t>(frame.locals()); }

/// The live threads that have a java.lang.Thread, by id.
std::vector<const Runner*> live_runners();

/// "[main]".
std::string label_of(const Runner& runner);
/// "can run", or what it waits for and who holds that.
std::string describe_state(const Runner& runner);
/// "Bank.pay(Bank.java:7) @4: iadd".
std::string describe_frame(const Frame& frame, const CodeNotes& notes);
/// The instructions around the frame's own.
std::string list_code(const Frame& frame, const CodeNotes& notes);
/// Each that is held or waited for, with the threads that do so.
std::string describe_monitors();

}  // namespace heddle::runtime
