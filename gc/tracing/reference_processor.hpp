#pragma once

#include <atomic>
#include <vector>

#include "gc/host.hpp"
#include "gc/object.hpp"
#include "gc/tracing/trace.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

enum class SoftReferences : bool { Keep, Clear };

/// The rules of java.lang.ref, in HotSpot's order: soft and weak references are cleared, then finalizable objects
/// are resurrected, then phantom references are cleared. As there, a reference that only a resurrected object reaches
/// keeps its referent until the next collection.
class ReferenceProcessor {
 public:
  void set_layout(const ReferenceLayout& layout) { layout_ = layout; }
  /// The `referent` field of a Reference.
  Ref& referent(Object* reference) const;

  void start_discovery(SoftReferences soft_references, bool keeps_referents);
  /// Notes a live Reference at its final address. Returns its `referent` field if that must be traced as a strong one.
  /// Any tracing thread may call it.
  Ref* discover(Object* reference);
  /// Once `trace` has found all that is strongly reachable, settles the discovered references.
  void process(Trace& trace);

  /// Whether the last collection traced the referent of a soft reference, so that clearing them may free more.
  bool kept_soft_referents() const { return kept_soft_referents_; }

  /// Shows the pending list as a root.
  template <typename Visit>
  void visit_pending(Visit& visit) {
    Ref head = pending_;
    visit(head);
    pending_ = head;
  }
  Ref take_pending() { return pending_.exchange(Ref()); }
  bool has_pending() const { return static_cast<bool>(pending_.load()); }

 private:
  void clear_dead(std::vector<Object*>& references, const Liveness& liveness);
  void resurrect_finalizable(Trace& trace);
  bool follow_referent(Object* reference, const Liveness& liveness) const;
  void add_pending(Object* reference);

  ReferenceLayout layout_;
  threading::SpinLock discovery_lock_;
  SoftReferences soft_references_ = SoftReferences::Keep;
  bool discovering_ = false;
  bool kept_soft_referents_ = false;
  std::vector<Object*> soft_and_weak_;
  std::vector<Object*> final_;
  std::vector<Object*> phantom_;
  std::atomic<Ref> pending_;
};

}  // namespace heddle::gc
