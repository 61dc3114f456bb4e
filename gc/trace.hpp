#pragma once

#include "gc/host.hpp"

namespace heddle::gc {

/// A trace in progress, as the steps that all collectors share see it.
class Trace : public RootVisitor, public Liveness {
 public:
  /// Keeps alive everything reachable from what has been visited.
  virtual void drain() = 0;

 protected:
  ~Trace() = default;
};

}  // namespace heddle::gc
