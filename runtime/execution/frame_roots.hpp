#pragma once

#include "gc/host.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Shows the references in a thread's interpreted and compiled frames, and keeps their classes alive.
void visit_frames(Thread& thread, gc::RootVisitor& visitor);

/// For a method with bytecode, while no other worker runs.
const classfile::ReferenceMaps& reference_maps_of(Method& method);

}  // namespace heddle::runtime
