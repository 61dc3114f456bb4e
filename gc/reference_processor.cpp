#include "gc/reference_processor.hpp"

#include "gc/fatal.hpp"

namespace heddle::gc {

Ref& ReferenceProcessor::referent(Object* reference) const {
  if (layout_.referent == 0) fatal("a Reference was allocated before Heap::set_reference_layout");
  return reference->field<Ref>(layout_.referent);
}

void ReferenceProcessor::start_discovery(SoftReferences soft_references) {
  soft_references_ = soft_references;
  discovering_ = true;
  kept_soft_referents_ = false;
}

Ref* ReferenceProcessor::discover(Object* reference) {
  Ref& slot = referent(reference);
  if (!slot || !discovering_) return &slot;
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
    if (liveness.update(referent(reference))) continue;
    referent(reference) = Ref();
    add_pending(reference);
  }
  references.clear();
}

void ReferenceProcessor::resurrect_finalizable(Trace& trace) {
  // All are judged before any is resurrected, so objects that reach each other are finalized together.
  std::erase_if(final_, [&](Object* reference) { return trace.update(referent(reference)); });
  for (Object* reference : final_) {
    trace.visit(referent(reference));
    reference->field<Ref>(layout_.next) = Ref(reference);
    add_pending(reference);
  }
  final_.clear();
  trace.drain();
}

void ReferenceProcessor::add_pending(Object* reference) {
  reference->field<Ref>(layout_.discovered) = pending_.exchange(Ref(reference));
}

void ReferenceProcessor::visit_pending(RootVisitor& visitor) {
  Ref head = pending_;
  visitor.visit(head);
  pending_ = head;
}

}  // namespace heddle::gc
