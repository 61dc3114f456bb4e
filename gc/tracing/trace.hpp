#pragma once

#include "gc/host.hpp"

namespace heddle::gc {

/// A trace in progress, as the steps that all collectors share see it.
class Trace : public YoungRootVisitor, public Liveness {
 public:
  /// As `visit`, for a field of a kept object or a root of the heap's own.
  virtual void follow(Ref& slot) = 0;

  /// Keeps alive everything reachable from what has been visited.
  virtual void drain() = 0;

 protected:
  ~Trace() = default;
};

}  // namespace heddle::gc
