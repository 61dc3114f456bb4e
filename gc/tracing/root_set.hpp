#pragma once

#include <list>

#include "gc/host.hpp"
#include "gc/tracing/reference_processor.hpp"

namespace heddle::gc {

/// Everything that a trace starts from.
struct RootSet {
  explicit RootSet(Host& heap_host) : host(heap_host) {}

  /// Calls `visit(Ref&)` once on each root that is not the host's.
  template <typename Visit>
  void for_each_own(Visit visit) {
    references.visit_pending(visit);
    for (Ref& object : undelivered) visit(object);
  }

  Host& host;
  ReferenceProcessor references;
  /// Objects allocated in a pause for fibers that have not yet returned them to their callers.
  std::list<Ref> undelivered;
};

}  // namespace heddle::gc
