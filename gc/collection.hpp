#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gc/root_set.hpp"
#include "gc/trace.hpp"

namespace heddle::gc {

/// Divides a stretch of time into consecutive, named phases.
class PhaseTimer {
 public:
  struct Phase {
    std::string_view name;
    int64_t nanoseconds;
  };

  PhaseTimer();
  /// Names the time since the previous phase ended. `name` must outlive the timer.
  void end_phase(std::string_view name);
  const std::vector<Phase>& phases() const { return phases_; }

 private:
  int64_t phase_start_;
  std::vector<Phase> phases_;
};

/// The steps of one collection that do not depend on the collector.
class Collection {
 public:
  Collection(RootSet& roots, SoftReferences soft_references, PhaseTimer& timer)
      : roots_(roots), soft_references_(soft_references), timer_(timer) {}

  ReferenceProcessor& references() { return roots_.references; }

  /// Traces from the roots, settles java.lang.ref references and sweeps the host's weak roots.
  void run(Trace& trace);

 private:
  RootSet& roots_;
  SoftReferences soft_references_;
  PhaseTimer& timer_;
};

}  // namespace heddle::gc
