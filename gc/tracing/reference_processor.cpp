#include "gc/tracing/reference_processor.hpp"

#include <mutex>

#include "gc/barrier.hpp"
#include "gc/fatal.hpp"

namespace heddle::gc {

Ref& ReferenceProcessor::referent(Object* reference) const {
  if (layout_.referent == 0) fatal("a Reference was allocated before Heap::set_reference_layout");
  return reference->field<Ref>(layout_.referent);
}

void ReferenceProcessor::start_discovery(SoftReferences soft_references, bool keeps_referents) {
  soft_references_ = soft_references;
  discovering_ = !keeps_referents;
  kept_soft_referents_ = keeps_referents;
}

Ref* ReferenceProcessor::discover(Object* reference) {
  Ref& slot = referent(reference);
  if (!slot || !discovering_) return &slot;
  const std::lock_guard guard(discovery_lock_);
  switch (reference->shape().kind) {
    case ShapeKind::Soft:
      if (soft_references_ == SoftReferences::Keep) {
        kept_soft_referents_ = true;
        return &slot;
      }
      soft_and_weak_.push_back(reference);
      break;
    case ShapeKind::Final:
      if (reference->field<Ref>(layout_.next)) return &slot;  // Inactive: it holds its object for the finalizer.
      final_.push_back(reference);
      break;
    case ShapeKind::Phantom: phantom_.push_back(reference); break;
    default: soft_and_weak_.push_back(reference); break;
  }
  return nullptr;
}

void ReferenceProcessor::process(Trace& trace) {
  discovering_ = false;
  clear_dead(soft_and_weak_, trace);
  resurrect_finalizable(trace);
  clear_dead(phantom_, trace);
}

void ReferenceProcessor::clear_dead(std::vector<Object*>& references, const Liveness& liveness) {
  for (Object* reference : references) {
    if (follow_referent(reference, liveness)) continue;
    referent(reference) = Ref();
    add_pending(reference);
  }
  references.clear();
}

void ReferenceProcessor::resurrect_finalizable(Trace& trace) {
  // All are judged before any is resurrected, so objects that reach each other are finalized together.
  std::erase_if(final_, [&](Object* reference) { return follow_referent(reference, trace); });
  for (Object* reference : final_) {
    trace.follow(referent(reference));
    follow_referent(reference, trace);
    write_ref(reference, &reference->field<Ref>(layout_.next), Ref(reference));
    add_pending(reference);
  }
  final_.clear();
  trace.drain();
}

/// Returns whether the referent is alive. The Reference may be old by now, so its stores need the barrier.
bool ReferenceProcessor::follow_referent(Object* reference, const Liveness& liveness) const {
  Ref& slot = referent(reference);
  if (!liveness.update(slot)) return false;
  if (liveness.is_young(slot)) after_write(reference, &slot);
  return true;
}

void ReferenceProcessor::add_pending(Object* reference) {
  write_ref(reference, &reference->field<Ref>(layout_.discovered), pending_.exchange(Ref(reference)));
}

}  // namespace heddle::gc
