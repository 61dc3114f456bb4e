#pragma once

#include "gc/host.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Shows the references in a thread's interpreted and compiled frames, and keeps their classes alive.
void visit_frames(Thread& thread, gc::RootVisitor& visitor);

}  // namespace heddle::runtime
