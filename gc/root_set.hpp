#pragma once

#include <list>

#include "gc/host.hpp"
#include "gc/reference_processor.hpp"

namespace heddle::gc {

/// Everything that a trace starts from.
struct RootSet {
  explicit RootSet(Host& heap_host) : host(heap_host) {}

  void visit_strong(RootVisitor& visitor) {
    host.visit_roots(visitor);
    references.visit_pending(visitor);
    for (Ref& object : undelivered) visitor.visit(object);
  }

  Host& host;
  ReferenceProcessor references;
  /// Objects allocated in a pause for fibers that have not yet returned them to their callers.
  std::list<Ref> undelivered;
};

}  // namespace heddle::gc
