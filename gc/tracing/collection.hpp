#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <string_view>

#include "gc/config.hpp"
#include "gc/spaces/large_space.hpp"
#include "gc/tracing/group_worklist.hpp"
#include "gc/tracing/root_set.hpp"
#include "gc/tracing/trace.hpp"
#include "threading/function_ref.hpp"

namespace heddle::gc {

/// What one collection is to do.
struct Plan {
  /// Only a collector whose `CollectorInfo::is_generational` is asked for a young collection.
  bool is_young = false;
  /// In a young collection, an object that has survived this many is promoted.
  unsigned tenure = 0;
  SoftReferences soft_references = SoftReferences::Keep;
  /// Treat every reference as strong.
  bool keeps_referents = false;
};

/// The steps of one collection that do not depend on the collector.
class Collection {
 public:
  Collection(threading::Fiber& self, const Config& config, const Plan& plan, RootSet& roots, LargeSpace& large)
      : self_(self), config_(config), plan_(plan), roots_(roots), large_(large) {}

  const Config& config() const { return config_; }
  const Plan& plan() const { return plan_; }
  ReferenceProcessor& references() { return roots_.references; }
  LargeSpace& large() { return large_; }
  GroupWorklist& groups() { return groups_; }

  /// Names the time since the previous phase of the pause ended. `name` must be a literal.
  void end_phase(std::string_view name);

  /// Condemns the large objects. A `Tracer` calls it as it is made.
  void begin_trace();
  /// Traces from the roots, and settles java.lang.ref references.
  void trace(Trace& trace);
  /// Sweeps the host's weak roots and the large objects, once the survivors are in their final places.
  void sweep(const Liveness& liveness);

  /// For a collector that moves objects after the trace. The `Tracer` notes the host's roots, and once the weak ones
  /// have been swept, each strong one is pointed at `forward` of its old value, even if the host shows it twice.
  void note_roots(std::span<const Ref> roots);
  void relocate_roots(const std::function<Ref(Ref)>& forward);

  /// How many objects a thread scans alone before help is worth the time that it takes to wake a worker.
  size_t serial_quota() const;
  /// Runs `lead` here, and `help` on each other worker that arrives before `lead` has returned.
  void run_with_helpers(threading::FunctionRef lead, threading::FunctionRef help);
  /// For a helper that found work.
  void count_helper() { ++helpers_; }
  unsigned helpers() const { return helpers_; }

 private:
  threading::Fiber& self_;
  const Config& config_;
  const Plan plan_;
  RootSet& roots_;
  LargeSpace& large_;
  GroupWorklist groups_;
  /// In pages of their own, which go back to the OS with the pause: a million stacks have many roots.
  std::list<SideTable> traced_roots_;
  size_t traced_root_count_ = 0;
  std::atomic<unsigned> helpers_{0};
};

}  // namespace heddle::gc
