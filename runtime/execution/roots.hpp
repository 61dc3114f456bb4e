#pragma once

#include "gc/host.hpp"

namespace heddle::runtime {

class Thread;

/// Roots that a higher folder keeps, such as JNI's global references. All but `collected` run with the world stopped,
/// as the methods of `gc::Host` do.
class RootSource {
 public:
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;
  virtual void visit_young_roots(gc::YoungRootVisitor& visitor) { visit_roots(visitor); }
  /// Called in young collections too, which `liveness` tells apart.
  virtual void sweep_weak_roots(const gc::Liveness& liveness) = 0;
  /// On the thread that collected, once the world runs again. It must not collect.
  virtual void collected(Thread& /*thread*/) {}

 protected:
  ~RootSource() = default;
};

/// For boot. The source must last as long as the process.
void add_root_source(RootSource& source);

/// The heap's view of the VM.
gc::Host& heap_host();

/// Whether one of the thread's own roots is `object`. For safepoints.
bool has_root(Thread& thread, const gc::Object* object);

/// Blocks until a collection has cleared references that the library has not taken yet.
void await_pending_references(Thread& thread);

}  // namespace heddle::runtime
